#include "render/explanation.h"

#include <fmt/format.h>

#include "core/text.h"
#include "render/columns.h"
#include "render/forecast_words.h"
#include "render/table.h"
#include "render/words.h"

namespace trimtab::render {
namespace {

using rules::Decision;

constexpr std::string_view table_indent = "  ";

std::string caution(const rules::SignalReading& reading) {
  if (!reading.interpretation || !reading.interpretation->trusted) {
    return "";
  }
  const rules::TrustedPods& trusted = *reading.interpretation->trusted;
  return fmt::format(
      trusted.basis == rules::TrustedPods::Basis::settled
          ? fmt::runtime("; a scale-up uses only the {} whose start-up no longer affects the value")
          : fmt::runtime("; with more series than ready pods, a scale-up uses only the least loaded {}"),
      count_of(trusted.pods, "pod"));
}

std::string readings(const Decision& decision) {
  std::vector<Row> rows{{"READING", "VERDICT", "VALUE"}};
  decision.for_each_reading([&](const auto& reading) {
    rows.push_back(
        {std::string(reading.name), std::string(name(reading.status)), reading_detail(decision, reading)});
  });
  return columns(std::move(rows), table_indent);
}

std::string workload_line(const Decision& decision) {
  if (!decision.workload) {
    return "";
  }
  return fmt::format(
      "{}Its workload is {}{}.\n", table_indent, decision.workload->object.path(),
      decision.write ? fmt::format(", and its write state is {}", name(decision.write->state)) : "");
}

std::string indented(const std::vector<std::string>& sentences) {
  std::string lines;
  for (const std::string& sentence : sentences) {
    lines += columns({{sentence}}, table_indent);
  }
  return lines;
}

std::string note_lines(const Decision& decision) {
  return workload_line(decision) + indented(ended_pin_sentences(decision)) +
         (decision.frozen_until ? indented({freeze_sentence(decision)}) : "") +
         (decision.forecast ? indented(forecast_sentences(decision)) : "");
}

std::string pool_lines(const Decision& pool) {
  const std::string capacities = indented(capacity_sentences(pool));
  return '\n' + columns(variant_rows(pool), table_indent) + (capacities.empty() ? "" : '\n' + capacities);
}

std::string series_name(const Labels& labels) {
  std::vector<std::string> pairs;
  for (const auto& [label, value] : labels) {
    pairs.push_back(fmt::format("{}={}", label, quote(value)));
  }
  return '{' + join(pairs, ", ") + '}';
}

std::string own_explanation(const Decision& decision) {
  return columns({{fmt::format("{}{}: {}", decision.is_pool() ? "The pool " : "", decision.target.path(),
                               sentence(decision))}}) +
         fmt::format("{}At {} the breaker is {}, and the bounds are {} to {}.\n{}\n", table_indent,
                     format_rfc3339(decision.time.wall), name(decision.breaker),
                     amount(decision, decision.bounds.min), amount(decision, decision.bounds.max),
                     note_lines(decision)) +
         readings(decision) +
         (decision.steps.empty() ? "" : '\n' + columns(step_rows(decision), table_indent)) +
         (decision.is_pool() ? pool_lines(decision) : "") +
         (decision.shadow ? '\n' + columns({shadow_heading(), shadow_row(decision)}, table_indent) : "");
}

}  // namespace

std::string reading_detail(const Decision& decision, const rules::Reading& reading) {
  const bool is_state = reading.name == rules::fact::state;
  if (reading.verdict) {
    const bool is_count = reading.name == rules::fact::current || reading.name == rules::fact::ready;
    return is_state
               ? decision.state.copy().value_or("")
               : format_number(is_count ? decision.policy->in_units(*reading.verdict) : *reading.verdict);
  }
  std::string text = describe(reading.verdict.error());
  if (is_state) {
    text += decision.state ? "; it was last " + *decision.state : "; the highest bounds of any state apply";
  }
  return text;
}

std::string reading_detail(const Decision& decision, const rules::SignalReading& reading) {
  std::vector<std::string> parts;
  if (!reading.verdict) {
    parts.push_back(describe(reading.verdict.error()));
  }
  if (reading.value) {
    parts.push_back((reading.degraded() ? "its fallback is " : "") + describe_load(decision, reading, ""));
  }
  return join(parts, "; ") + (reading.want ? ", wants " + amount(decision, reading.want->replicas) : "") +
         caution(reading);
}

std::vector<Row> step_rows(const Decision& decision) {
  std::vector<Row> rows{{"STEP", decision.is_pool() ? "UNITS" : "REPLICAS", "WHY"}};
  for (const rules::Step& step : decision.steps) {
    rows.push_back({std::string(name(step.stage)), amount(decision, step.replicas),
                    step.reason ? because(decision, step) : ""});
  }
  return rows;
}

std::vector<Row> variant_rows(const Decision& pool) {
  std::vector<Row> rows{{"VARIANT", "COST", "CAPACITY", "CURRENT", "READY", "SHARE", "NOTE"}};
  for (std::size_t index = 0; index < pool.as_pool()->shares.size(); ++index) {
    const rules::Variant& variant = pool.as_pool()->pool->variants[index];
    const rules::Share& share = pool.as_pool()->shares[index];
    const std::string note =
        share.reason ? fmt::format("{}, on the way to {}", name(*share.reason), share.goal) : "";
    rows.push_back({variant.target.path(), format_number(variant.cost),
                    fmt::to_string(pool.policy->in_units(share.size)), std::to_string(share.current),
                    std::to_string(share.ready), std::to_string(share.count),
                    share.unobtainable > 0 ? fmt::format("{} unobtainable", share.unobtainable) : note});
  }
  return rows;
}

std::vector<std::string> capacity_sentences(const Decision& pool) {
  std::vector<std::string> sentences;
  for (std::size_t index = 0; index < pool.as_pool()->shares.size(); ++index) {
    if (const std::optional<rules::LearnedVariant>& learned = pool.as_pool()->shares[index].learned) {
      sentences.push_back(fmt::format(
          "A replica of {} loads in {}, and {}.", pool.as_pool()->pool->variants[index].target.path(),
          format_duration(learned->startup),
          learned->capacity ? fmt::format("can serve an estimated {:.0f} tokens per second; it has been seen "
                                          "to serve {:.0f}% of that",
                                          learned->capacity->tokens, 100 * learned->capacity->confidence)
                            : "has not yet been seen to serve tokens"));
    }
  }
  return sentences;
}

std::vector<std::string> ended_pin_sentences(const Decision& decision) {
  std::vector<std::string> sentences;
  for (const auto& [count, until] :
       decision.annotations ? decision.annotations->pins : rules::Annotations().pins) {
    if (count && until && *until <= decision.time.wall) {
      sentences.push_back(fmt::format("The pin at {} has ended, since its trimtab/pin-until is {}.", *count,
                                      format_rfc3339(*until)));
    }
  }
  return sentences;
}

std::string freeze_sentence(const Decision& decision) {
  return fmt::format("A freeze blocks scale-downs until {}.", format_rfc3339(*decision.frozen_until));
}

std::string explanation(const Decision& decision) {
  return own_explanation(decision) +
         (decision.pool() != nullptr ? '\n' + own_explanation(*decision.pool()) : "");
}

std::string explanation(const rules::Recording& recording) {
  std::vector<Row> rows;
  rows.reserve(recording.series.size());
  for (const rules::RecordedSeries& series : recording.series) {
    rows.push_back({series_name(*series.labels),
                    series.fault ? describe(*series.fault) : format_number(series.value.value_or(0))});
  }
  return fmt::format(
             "{}: {}\n", recording.record->name,
             recording.failure ? describe(*recording.failure) : fmt::format("{} series", rows.size())) +
         columns(rows, table_indent);
}

}  // namespace trimtab::render
