#include "replay/recording.h"

#include <algorithm>

#include "core/io/file.h"
#include "core/text.h"
#include "replay/trace/csv/csv.h"
#include "replay/trace/history_fetcher.h"
#include "replay/trace/history_trace.h"
#include "replay/trace/table_trace.h"

namespace trimtab::replay {
namespace {

constexpr std::size_t largest_csv = 64 * mebibyte;
/// A goal above this is taken for a percentage.
constexpr double highest_share = 2;

std::string listed(const auto& names) {
  std::vector<std::string> quoted;
  std::ranges::transform(names, std::back_inserter(quoted), quote);
  return printable(join(quoted, ", "));
}

Result<void> check_length(const Period& period) {
  if (period.cycles > Period::most_cycles) {
    return fail("{} to {} is {} cycles of {}, and a replay has at most {}", format_rfc3339(period.first),
                format_rfc3339(period.last()), period.cycles, format_duration(period.interval),
                Period::most_cycles);
  }
  return {};
}

// Grafana shows both 0.4 and 40 as 40%, so only the value that it is held against tells which was read.
void note_percentages(const rules::Rule& rule, CsvRequest& request) {
  const auto note = [&](const std::string& name, double usual) {
    if (usual > highest_share) {
      request.in_percent.insert({lower_case(name), lower_case(rule.name()->name + '.' + name)});
    }
  };
  for (const rules::Signal& signal : rule.policy()->signals) {
    note(signal.name, signal.query.resource ? 0 : signal.goal);
  }
  for (const rules::Guard& guard : rule.policy()->guards) {
    note(guard.name, guard.bounds.above.value_or(guard.bounds.below.value_or(0)));
  }
}

CsvRequest request_for(const rules::Rules& rules, cctz::time_zone zone, const Subject& subject) {
  CsvRequest request{.zone = zone};
  for (const rules::Rule& rule : rules) {
    request.columns.merge(column_names(rule));
    note_percentages(rule, request);
    if (subject.reaction) {
      request.lone_signals.emplace(offered_load);
    } else if (rule.policy()->signals.size() == 1) {
      const rules::Signal& signal = rule.policy()->signals.front();
      request.lone_signals.insert(lower_case(signal.name));
      if (const auto reduce = signal.reduce_of_pods()) {
        request.of_pods.emplace(lower_case(signal.name), *reduce);
      }
    }
  }
  return request;
}

std::vector<std::string> notes_on(const Csv& csv, const TableTrace& trace) {
  std::vector<std::string> notes = csv.notes;
  if (!trace.left_out().empty()) {
    notes.push_back(fmt::format("Left out of the policy, since the file has no column for them: {}.",
                                listed(trace.left_out())));
  }
  if (!csv.unused.empty()) {
    notes.push_back(fmt::format("Columns that nothing reads: {}.", listed(csv.unused)));
  }
  return notes;
}

Result<rules::Rules> for_model(const Subject& subject, const rules::Rules& rules) {
  return subject.reaction ? fit_rules(rules, *subject.reaction) : rules;
}

Result<Recording> record_csv(Csv csv, const rules::Rules& rules, const std::string& path,
                             const Subject& subject) {
  if (subject.reaction && !csv.table.contains(offered_load)) {
    return fail("{}:{}: the model needs a column named {}, with the load that it is given", path, csv.line,
                quote(offered_load));
  }
  for (const std::string& name :
       subject.reaction ? columns_given_by(*subject.reaction, rules) : std::set<std::string>()) {
    csv.table[name] = {};
  }
  const bool has_others = rules.size() > 1 || rules.front().as<rules::Pool>() != nullptr;
  for (const rules::Rule& rule : rules) {
    if (const std::vector<std::string> missing = signals_without_data(csv.table, rule); !missing.empty()) {
      return fail(
          "{}:{}: for {}, the signal {} has no data: name a column after it{}{}{}", path, csv.line,
          rule.name()->path(), quote(missing.front()),
          has_others ? ", or choose another target with --target" : "",
          csv.unused.empty() ? "" : "; nothing reads " + listed(csv.unused),
          csv.unused.size() > 1 ? "; if each is a pod's, the signal needs `per_pod` or `reduce`" : "");
    }
  }
  const Period period = Period::between(csv.first, csv.last, rules.front().policy()->interval);
  if (const auto checked = check_length(period); !checked) {
    return fail("{}: {}", path, checked.error().message);
  }
  auto trace = std::make_unique<TableTrace>(std::move(csv.table), rules, Origin::recorded);
  std::vector<std::string> notes = notes_on(csv, *trace);
  return Recording{std::move(trace), period, std::move(notes)};
}

}  // namespace

Result<Recording> open_csv(const config::Settings& settings, const std::filesystem::path& path,
                           cctz::time_zone zone, const Subject& subject) {
  const auto rules = subject.selection.as_single_targets(settings.rules)
                         .and_then(std::bind_front(for_model, std::cref(subject)));
  if (!rules) {
    return forward_error(rules);
  }
  return read_stream(path, largest_csv)
      .and_then([&](const std::string& bytes) {
        return read_csv(bytes, request_for(*rules, zone, subject)).map_error([&](const Error& error) {
          return Error{fmt::format("{}:{}", path.string(), error.message)};
        });
      })
      .and_then([&](Csv&& csv) { return record_csv(std::move(csv), *rules, path.string(), subject); });
}

Result<Recording> open_prometheus(const config::Settings& settings, WallTime from, WallTime to,
                                  const FindWorkloads& find_workloads, const Subject& subject) {
  if (subject.reaction && offered_query(*subject.reaction).empty()) {
    return fail("the model needs `offered`, a query for the load that it is given");
  }
  const Duration interval = settings.interval;

  const Period period =
      Period::between(from + ((interval - (from.time_since_epoch() % interval)) % interval), to, interval);
  if (period.cycles == 0) {
    return fail("no cycle of {} lies from {} to {}", format_duration(interval), format_exact_time(from),
                format_exact_time(to));
  }
  const auto rules = check_length(period)
                         .and_then([&] { return subject.selection.among(settings.rules); })
                         .and_then(std::bind_front(for_model, std::cref(subject)));
  if (!rules) {
    return forward_error(rules);
  }
  auto workloads = find_workloads(*rules);
  if (!workloads) {
    return forward_error(workloads);
  }
  auto trace = std::make_unique<HistoryTrace>(
      *rules, std::move(*workloads),
      std::bind_front(&HistoryFetcher::fetch, std::make_shared<HistoryFetcher>(settings.sources)),
      subject.is_played_often ? HistoryTrace::Keep::all : HistoryTrace::Keep::some);
  std::vector<std::string> notes;
  if (std::ranges::any_of(*rules, rules::watches)) {
    notes.emplace_back(
        "Watched workloads have their present labels, annotations and state throughout, and no rollout. "
        "Their count is the recorded trimtab_current_replicas, or else the present one.");
  }
  return Recording{std::move(trace), period, std::move(notes)};
}

}  // namespace trimtab::replay
