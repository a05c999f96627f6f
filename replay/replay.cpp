#include "replay/replay.h"

#include <algorithm>

#include "core/file.h"
#include "core/text.h"
#include "render/words.h"
#include "replay/trace/csv/csv.h"
#include "replay/trace/history_fetcher.h"
#include "replay/trace/history_trace.h"
#include "replay/trace/table_trace.h"

namespace trimtab::replay {
namespace {

constexpr std::size_t largest_csv = 64 * mebibyte;
/// Of all targets together.
constexpr std::int64_t most_detailed_cycles = 5'000'000;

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

/// Simulates the trace's own rules, and scores what they do.
class Run {
 public:
  Run(const Period& period, const Options& options) : options_(options), result_{period, options.model} {}

  Result<Replay> play(Trace& trace, std::vector<std::string> notes) {
    const Simulation simulation{
        .rules = trace.rules(),
        .period = result_.period,
        .models = make_models({options_.start, options_.model.startup}, options_.reaction),
        // Another count than the one that ran has no history.
        .warm_start = !options_.start && !options_.reaction,
        .on_outcome = std::bind_front(&Run::observe, this),
        .on_cycle = std::bind_front(&Run::end_cycle, this)};
    return simulate(trace, simulation).and_then([&] { return finish(std::move(notes)); });
  }

 private:
  bool end_cycle(WallTime time, std::span<const TargetId> retired) {
    for (const TargetId& target : retired) {
      if (const auto found = result_.targets.find(target); found != result_.targets.end()) {
        found->second.retire(time);
      }
    }
    options_.on_progress(static_cast<double>(++done_) / static_cast<double>(result_.period.cycles));
    return !too_large();
  }

  Result<Replay> finish(std::vector<std::string> notes) {
    if (too_large()) {
      return fail(
          "{} over {} cycles is too much for a report or JSON, which hold {} cycles in all; use --target, or "
          "a shorter period",
          count_of(result_.targets.size(), "target"), result_.period.cycles, most_detailed_cycles);
    }
    const auto never_ran = [](const auto& entry) { return !entry.second.has_run(); };
    const std::size_t idle =
        std::erase_if(result_.targets, never_ran) + std::erase_if(result_.pools, never_ran);
    if (result_.targets.empty() && result_.pools.empty()) {
      return fail("there is nothing to replay: {}", idle > 0 ? undecided_ + "; --start gives one"
                                                             : "`current` has no such target in this period");
    }
    if (idle > 0) {
      notes.push_back(
          fmt::format("Left out, since `current` never gave a count: {}.", count_of(idle, "target")));
    }
    note_late_starts(notes);
    result_.notes = std::move(notes);
    return std::move(result_);
  }

  bool too_large() const {
    return options_.detailed &&
           (std::ssize(result_.targets) + std::ssize(result_.pools)) * result_.period.cycles >
               most_detailed_cycles;
  }

  void note_late_starts(std::vector<std::string>& notes) const {
    const auto is_late = [](const auto& entry) { return entry.second.late_start().has_value(); };
    const auto first = std::ranges::find_if(result_.targets, is_late);
    if (first != result_.targets.end()) {
      const auto others = static_cast<std::size_t>(std::ranges::count_if(result_.targets, is_late) - 1);
      notes.push_back(fmt::format(
          "The figures of {} begin at {}, when `current` first gave a count{}.",
          printable(first->first.path()), format_exact_time(*first->second.late_start()),
          others > 0 ? fmt::format("; {} began late too", count_of(others, "other target")) : ""));
    }
  }

  void observe(const Outcome& outcome) {
    const rules::Decision& decision = outcome.decision;
    if (!options_.selection.takes(decision)) {
      return;
    }
    if (!decision.counts && undecided_.empty()) {
      undecided_ = fmt::format("{}: {}", decision.target.path(), render::sentence(decision));
    }
    if (decision.pool() == nullptr) {
      auto& comparisons = decision.is_pool() ? result_.pools : result_.targets;
      comparisons.try_emplace(decision.target, options_.model, options_.detailed)
          .first->second.observe(outcome);
    }
    if (!decision.is_pool()) {
      options_.on_decision(decision);
    }
  }

  const Options& options_;
  Replay result_;
  std::int64_t done_ = 0;
  std::string undecided_;
};

CsvRequest request_for(const rules::Rules& rules, cctz::time_zone zone, const Options& options) {
  CsvRequest request{.zone = zone};
  for (const rules::Rule& rule : rules) {
    request.columns.merge(column_names(rule));
    if (options.reaction) {
      request.lone_signals.emplace(offered_load);
    } else if (rule.policy()->signals.size() == 1) {
      request.lone_signals.insert(lower_case(rule.policy()->signals.front().name));
    }
  }
  return request;
}

std::vector<std::string> notes_on(const Csv& csv, const TableTrace& trace) {
  std::vector<std::string> notes = csv.notes;
  if (!trace.left_out().empty()) {
    notes.push_back(
        fmt::format("Left out of the policy, for want of a column: {}.", listed(trace.left_out())));
  }
  if (!csv.unused.empty()) {
    notes.push_back(fmt::format("Columns that nothing reads: {}.", listed(csv.unused)));
  }
  return notes;
}

Result<rules::Rules> for_model(const Options& options, const rules::Rules& rules) {
  return options.reaction ? fit_rules(rules, *options.reaction) : rules;
}

Result<Replay> play_csv(Csv csv, const rules::Rules& rules, const std::string& path, const Options& options) {
  if (options.reaction && !csv.table.contains(offered_load)) {
    return fail("{}:{}: the model needs a column named {}, with the load that it is given", path, csv.line,
                quote(offered_load));
  }
  for (const std::string& name :
       options.reaction ? columns_given_by(*options.reaction, rules) : std::set<std::string>()) {
    csv.table[name] = {};
  }
  const bool has_others = rules.size() > 1 || rules.front().as<rules::Pool>() != nullptr;
  for (const rules::Rule& rule : rules) {
    if (const std::vector<std::string> missing = signals_without_data(csv.table, rule); !missing.empty()) {
      return fail("{}:{}: for {}, the signal {} has no data: name a column after it{}{}", path, csv.line,
                  rule.name()->path(), quote(missing.front()),
                  has_others ? ", or choose another target with --target" : "",
                  csv.unused.empty() ? "" : "; nothing reads " + listed(csv.unused));
    }
  }
  const Period period = Period::between(csv.first, csv.last, rules.front().policy()->interval);
  if (const auto checked = check_length(period); !checked) {
    return fail("{}: {}", path, checked.error().message);
  }
  TableTrace trace(std::move(csv.table), rules, Origin::recorded);
  return Run(period, options).play(trace, notes_on(csv, trace));
}

}  // namespace

Result<Replay> replay_csv(const config::Settings& settings, const std::filesystem::path& path,
                          cctz::time_zone zone, const Options& options) {
  const auto rules = options.selection.as_single_targets(settings.rules)
                         .and_then(std::bind_front(for_model, std::cref(options)));
  if (!rules) {
    return forward_error(rules);
  }
  return read_stream(path, largest_csv)
      .and_then([&](const std::string& bytes) {
        return read_csv(bytes, request_for(*rules, zone, options)).map_error([&](const Error& error) {
          return Error{fmt::format("{}:{}", path.string(), error.message)};
        });
      })
      .and_then([&](Csv&& csv) { return play_csv(std::move(csv), *rules, path.string(), options); });
}

Result<Replay> replay_prometheus(const config::Settings& settings, WallTime from, WallTime to,
                                 const FindWorkloads& find_workloads, const Options& options) {
  if (options.reaction && offered_query(*options.reaction).empty()) {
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
                         .and_then([&] { return options.selection.among(settings.rules); })
                         .and_then(std::bind_front(for_model, std::cref(options)));
  if (!rules) {
    return forward_error(rules);
  }
  auto workloads = find_workloads(*rules);
  if (!workloads) {
    return forward_error(workloads);
  }
  HistoryFetcher fetcher(settings.sources);
  HistoryTrace trace(*rules, std::move(*workloads), std::bind_front(&HistoryFetcher::fetch, &fetcher));
  std::vector<std::string> notes;
  if (std::ranges::any_of(*rules, rules::watches)) {
    notes.emplace_back(
        "Watched workloads have their present labels, annotations and state throughout, and no rollout. "
        "Their count is the recorded trimtab_current_replicas, or else the present one.");
  }
  return Run(period, options).play(trace, std::move(notes));
}

}  // namespace trimtab::replay
