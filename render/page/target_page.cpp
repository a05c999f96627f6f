#include "render/page/target_page.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "core/text.h"
#include "render/assets.h"
#include "render/explanation.h"
#include "render/forecast_words.h"
#include "render/html.h"
#include "render/page/parts.h"
#include "render/page/readings_table.h"
#include "render/table.h"
#include "render/words.h"

namespace trimtab::render {
namespace {

using rules::Decision;

std::string fact(std::string_view term, std::string_view html) {
  return fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", term, html);
}

std::string count_facts(const Decision& decision) {
  if (!decision.counts) {
    return "";
  }
  const std::optional<double> ready = decision.value_of(rules::fact::ready);
  return (ready ? fact("Ready", format_number(decision.policy->in_units(*ready))) : "") +
         fact("Current", amount(decision, decision.counts->current)) +
         fact("Desired", amount(decision, decision.counts->desired));
}

std::string facts(const Decision& decision) {
  std::string html =
      count_facts(decision) +
      fact("Bounds", amount(decision, decision.bounds.min) + " to " + amount(decision, decision.bounds.max)) +
      fact("Breaker", breaker_badge(decision.breaker));
  html += decision.workload ? fact("Workload", escape(decision.workload->object.path())) : "";
  html += decision.write ? fact("Writing", name(decision.write->state)) : "";
  html += decision.pool() != nullptr ? fact("Pool", link_to(*decision.pool())) : "";
  std::vector<std::string> labels;
  for (const auto& [label, value] : decision.policy->labels) {
    labels.push_back(fmt::format("{}={}", label, value));
  }
  html += labels.empty() ? "" : fact("Labels", escape(join(labels, ", ")));
  return fmt::format(R"(<dl class="facts">{}{}</dl>)", html,
                     fact("Decided at", format_time_of_day(decision.time.wall)));
}

std::string pin_sentence(const Decision& decision) {
  const rules::Pin* pin = decision.annotations ? decision.annotations->pin_at(decision.time.wall) : nullptr;
  return fmt::format("The annotation trimtab/pin holds it at {} until {}.", *decision.pin,
                     pin != nullptr && pin->until ? format_rfc3339(*pin->until) : "that is removed");
}

/// What overrules the signals, or keeps the decision from being applied.
std::string overrides(const Decision& decision) {
  std::string html;
  const auto add = [&](ListedState state, const std::string& text) {
    html += fmt::format(R"(<li><span class="state">{}</span> {}</li>)", state_words(state), escape(text));
  };
  if (decision.pin) {
    add(ListedState::pinned, pin_sentence(decision));
  }
  if (decision.paused) {
    add(ListedState::paused, "The annotation trimtab/paused is set, so Trimtab leaves the workload alone.");
  }
  if (decision.frozen_until) {
    add(ListedState::frozen, freeze_sentence(decision));
  }
  if (decision.policy->shadow) {
    add(ListedState::shadow, "Its decisions are compared with the workload, and never applied.");
  }
  for (const std::string& ended : ended_pin_sentences(decision)) {
    html += fmt::format("<li>{}</li>", escape(ended));
  }
  return html.empty() ? "" : fmt::format(R"(<ul class="overrides">{}</ul>)", html);
}

std::string span_links(const Decision& decision, Span chosen) {
  std::string html;
  for (const std::string_view span : enum_names<Span>) {
    html += fmt::format(R"(<a href="{0}&amp;span={1}"{2}>Last {1}</a>)", address_of(decision), span,
                        span == name(chosen) ? R"( aria-current="true")" : "");
  }
  return fmt::format(R"(<nav class="spans" aria-label="Time range">{}</nav>)", html);
}

std::string timeline_placeholder(const Decision& decision, Span span) {
  return fmt::format(
      R"(<div class="headed"><h2>History</h2>{}</div>)"
      R"(<section id="timeline" data-address="{}&amp;chart={}"><p class="note">Loading the charts.</p></section>)"
      "\n",
      span_links(decision, span), address_of(decision), name(span));
}

/// Of rows that were made for a terminal, whose heading is in capitals.
std::string titled_table(std::string_view title, std::vector<Row> rows, std::string_view css_class) {
  for (std::string& cell : rows.front()) {
    cell = cell.substr(0, 1) + lower_case(cell.substr(1));
  }
  return fmt::format("<h2>{}</h2>\n{}", title, text_table(std::move(rows), css_class));
}

std::string paragraphs(std::string_view title, const std::vector<std::string>& sentences) {
  std::string html;
  for (const std::string& sentence : sentences) {
    html += fmt::format("<p>{}</p>\n", escape(sentence));
  }
  return html.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", title, html);
}

std::string budget_table(const Decision& decision) {
  const rules::BudgetRoom& room = *decision.budget;
  const auto accelerators = [](rules::Accelerators amount) {
    return format_number(rules::in_accelerators(amount));
  };
  return titled_table(
      "Budget",
      {{"Budget", "Accelerators in all", "Used by this target", "Priority", "Replicas withheld"},
       {room.budget, accelerators(room.limit),
        decision.counts ? accelerators(decision.counts->current * room.each) : "-",
        std::to_string(room.priority), std::to_string(decision.cut())}},
      "budget stacked");
}

/// A variant's count comes from its pool's signals, so its page has those too.
std::string pool_sections(const Decision& pool, bool for_variant, const SourceStates& sources) {
  return (for_variant ? "<h2>Readings of the pool</h2>\n" + readings_table(pool, sources) : "") +
         titled_table("Variants", variant_rows(pool), "variants stacked") +
         paragraphs("Learned capacity", capacity_sentences(pool));
}

std::string details(const Decision& decision, const SourceStates& sources) {
  std::string html = decision.steps.empty() ? "" : titled_table("Steps", step_rows(decision), "steps");
  html += decision.forecast ? paragraphs("Forecast", forecast_sentences(decision)) : "";
  html += decision.budget ? budget_table(decision) : "";
  if (decision.shadow) {
    html += titled_table("Shadow", {shadow_heading(), shadow_row(decision)}, "shadow stacked");
  }
  if (const Decision* pool = decision.is_pool() ? &decision : decision.pool()) {
    html += pool_sections(*pool, !decision.is_pool(), sources);
  }
  return html;
}

std::string changes_table(const std::vector<Mark>& changes) {
  std::vector<Row> rows{decisions_heading("Time")};
  for (const Mark& mark : std::views::reverse(changes)) {
    rows.push_back(decision_row(format_rfc3339(mark.time), mark));
  }
  return changes.empty() ? "" : "<h2>Recent changes</h2>\n" + html_table(rows, "decisions stacked");
}

}  // namespace

std::string target_page(const TargetView& view, const std::vector<Notice>& notices) {
  const Decision& decision = view.decision;
  const std::string path = decision.target.path();
  return html_document(
      path + " - Trimtab",
      page_top(path + (decision.is_pool() ? " (pool)" : ""), notices) +
          live(fmt::format(R"(<p class="lead">{}</p>)", escape(as_sentence(sentence(decision)))) +
               facts(decision) + overrides(decision)) +
          timeline_placeholder(decision, view.span) + "<h2>Readings</h2>\n" +
          live(readings_table(decision, view.sources)) + live(details(decision, view.sources)) +
          live(changes_table(view.changes)),
      chart_scripts() + script(assets::page_script));
}

std::string missing_page(std::string_view message, const std::vector<Notice>& notices) {
  return html_document(
      "Trimtab",
      page_top("", notices) + live(fmt::format(R"(<p class="notice warning">{}</p>)", escape(message))),
      script(assets::page_script));
}

}  // namespace trimtab::render
