#include "replay/tune/tune.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

constexpr Duration shortest_period = 6h;
/// With less, the earlier part has too few days to show a daily pattern.
constexpr Duration advised_period = 7 * 24h;
/// A forecast has no history at the start, so that is not scored.
constexpr Duration longest_lead = 48h;
/// Times those of today's settings or of a stock HPA, whichever has more.
constexpr std::int64_t most_changes = 2;
/// The shares of the work that the first run and the search are taken for.
constexpr double share_of_loading = 0.2;
constexpr double share_of_search = 0.75;

Result<rules::Rule> find_rule(const rules::Rules& rules, const Selection& selection) {
  const auto is_meant = [&](const rules::Rule& rule) {
    return rule.name() != nullptr && selection.takes(*rule.name());
  };
  const auto meant = rules.size() == 1 ? rules.begin() : std::ranges::find_if(rules, is_meant);
  if (meant == rules.end() || std::ranges::count_if(rules, is_meant) > 1) {
    return fail("the settings of one target, fleet or pool are tuned at a time; choose it with --target");
  }
  if (std::ranges::none_of(meant->policy()->signals, is_tunable)) {
    return fail("{}: there is no signal with `per_replica` to measure the demand with", meant->origin);
  }
  return *meant;
}

Figures figures_of(const Replay& replay) {
  return replay.pools.empty() ? Figures::of_all(replay)
                              : Figures::of(replay.pools.begin()->second.findings());
}

std::vector<Score> hpa_curve(const Replay& replay, double utilization) {
  std::vector<Score> curve;
  for (int step = 0; step < 20 && !replay.targets.empty(); ++step) {
    Score& sum = curve.emplace_back();
    for (const auto& [target, comparison] : replay.targets) {
      sum.add(comparison.hpa_trial().run(1.1 * std::pow(0.9, step) / utilization));
    }
  }
  return curve;
}

class Tuner {
 public:
  Tuner(Recording& recording, const TuneOptions& options, const rules::Rule& rule)
      : recording_(recording),
        options_(options),
        rule_(rule),
        today_(Candidate::of(*rule.policy(), options.model.utilization)) {
    const auto [first, interval, cycles] = recording.period;
    const std::int64_t lead = std::min(cycles / 4, longest_lead / interval);
    const std::int64_t later = (cycles - lead) / 3;
    earlier_ = {recording.period.time_of(lead), interval, cycles - lead - later};
    later_ = {recording.period.time_of(cycles - later), interval, later};
  }

  Result<Tuning> run() {
    const auto baseline = play_today();
    if (!baseline) {
      return forward_error(baseline);
    }
    const Figures today = figures_of(*baseline);
    if (!today.policy.unserved_share()) {
      return fail("there is no demand from {} to {}", format_rfc3339(earlier_.first),
                  format_rfc3339(earlier_.last()));
    }
    const Goal goal{
        options_.unserved,
        most_changes * std::max({today.policy.changes, today.hpa ? today.hpa->changes : 0, std::int64_t{1}})};
    const auto attempt = [&](const Candidate& candidate) {
      return play(candidate, earlier_, Rivals::none).map([](const Replay& replay) {
        return figures_of(replay).policy;
      });
    };
    const auto on_progress = [&](double share) {
      options_.on_progress(share_of_loading + (share * share_of_search));
    };
    return search(goal, attempt, on_progress).and_then([&](std::vector<Trial>&& trials) {
      // First, so that a change has to gain something.
      const Trial own = *trials.insert(trials.begin(), Trial{today_, today.policy});
      const Trial chosen = std::ranges::min(trials, std::bind_front(&Goal::prefers, goal));
      return check({rule_with(chosen.candidate), goal, earlier_, later_, own, chosen, trials,
                    hpa_curve(*baseline, today_.utilization)});
    });
  }

 private:
  rules::Rule rule_with(const Candidate& candidate) const {
    return candidate == today_ ? rule_ : with_candidate(rule_, today_, candidate, options_.model.startup);
  }

  Options options_for(const Candidate& candidate, const Period& scored, Rivals rivals) const {
    Options options{.subject = {options_.selection},
                    .model = options_.model,
                    .rivals = rivals,
                    .warm_start = false,
                    .scored_from = scored.first};
    options.model.utilization = candidate.utilization;
    return options;
  }

  Result<Replay> play(const Candidate& candidate, const Period& scored, const Options& options) const {
    rules::Rules rules = recording_.trace->rules();
    *std::ranges::find(rules, rule_.id, &rules::Rule::id) = rule_with(candidate);
    return replay::play(*recording_.trace, rules,
                        Period::between(recording_.period.first, scored.last(), scored.interval), options);
  }

  Result<Replay> play(const Candidate& candidate, const Period& scored, Rivals rivals) const {
    return play(candidate, scored, options_for(candidate, scored, rivals));
  }

  // An annotation would keep its `per_replica` whatever is tried.
  Result<Replay> play_today() const {
    Options options = options_for(today_, earlier_, Rivals::tuned_hpa);
    std::optional<TargetId> annotated;
    options.on_progress = [&](double share) { options_.on_progress(share * share_of_loading); };
    options.on_decision = [&](const rules::Decision& decision) {
      if (!std::ranges::equal(decision.signals, decision.policy->signals, {}, &rules::SignalReading::goal,
                              &rules::Signal::goal)) {
        annotated = decision.target;
      }
    };
    auto result = play(today_, earlier_, options);
    if (annotated) {
      return fail("{} has its `per_replica` from an annotation, which cannot be tuned",
                  printable(annotated->path()));
    }
    return result;
  }

  Result<Tuning> check(Tuning tuning) const {
    const auto today = play(today_, later_, Rivals::hpa);
    const auto chosen =
        today ? play(tuning.chosen.candidate, later_, Rivals::tuned_hpa) : forward_error(today);
    if (!chosen) {
      return forward_error(chosen);
    }
    tuning.today_later = figures_of(*today);
    tuning.chosen_later = figures_of(*chosen);
    tuning.notes = assumptions(*today);
    tuning.notes.emplace_back(
        "Capacity is based on the current per_replica. A lower one keeps the rest of each replica spare.");
    tuning.notes.insert(tuning.notes.end(), recording_.notes.begin(), recording_.notes.end());
    if (recording_.period.cycles * recording_.period.interval < advised_period) {
      tuning.notes.emplace_back(
          "The history is shorter than a week, so the settings may not hold on other days.");
    }
    return tuning;
  }

  Recording& recording_;
  const TuneOptions& options_;
  const rules::Rule& rule_;
  Candidate today_;
  Period earlier_{};
  Period later_{};
};

}  // namespace

Result<Tuning> tune(Recording& recording, const TuneOptions& options) {
  const Period& period = recording.period;
  if (const Duration length = period.cycles * period.interval;
      length < shortest_period || period.cycles < 100) {
    return fail(
        "the history is too short: it has {} in {}, and tuning takes at least {} and 100 cycles; a week or "
        "two is best",
        format_duration(length), count_of(static_cast<std::size_t>(period.cycles), "cycle"),
        format_duration(shortest_period));
  }
  return find_rule(recording.trace->rules(), options.selection).and_then([&](const rules::Rule& rule) {
    return Tuner(recording, options, rule).run();
  });
}

}  // namespace trimtab::replay
