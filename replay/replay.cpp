#include "replay/replay.h"

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "render/words.h"

namespace trimtab::replay {
namespace {

/// Of all targets together.
constexpr std::int64_t most_detailed_cycles = 5'000'000;

/// Simulates rules, and scores what they do.
class Run {
 public:
  Run(const Period& period, const Options& options)
      : options_(options), period_(period), result_{period, options.model} {
    if (options.scored_from > period.first) {
      const std::int64_t left_out =
          (options.scored_from - period.first + period.interval - Duration(1)) / period.interval;
      result_.period = {period.time_of(left_out), period.interval, period.cycles - left_out};
    }
  }

  Result<Replay> play(Trace& trace, const rules::Rules& rules) {
    const Simulation simulation{
        .rules = rules,
        .period = period_,
        .models = make_models({options_.start, options_.model.startup}, options_.subject.reaction),
        .warm_start = options_.warm_start && !options_.start && !options_.subject.reaction,
        .on_outcome = std::bind_front(&Run::observe, this),
        .on_cycle = std::bind_front(&Run::end_cycle, this)};
    return simulate(trace, simulation).and_then([&] { return finish(); });
  }

 private:
  bool end_cycle(WallTime time, std::span<const TargetId> retired) {
    for (const TargetId& target : retired) {
      if (const auto found = result_.targets.find(target); found != result_.targets.end()) {
        found->second.retire(time);
      }
    }
    options_.on_progress(static_cast<double>(++done_) / static_cast<double>(period_.cycles));
    return !too_large();
  }

  Result<Replay> finish() {
    std::vector<std::string>& notes = result_.notes;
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
    tune_hpas();
    return std::move(result_);
  }

  bool too_large() const { return options_.detailed && exceeds_detail(); }

  bool exceeds_detail() const {
    return (std::ssize(result_.targets) + std::ssize(result_.pools)) * result_.period.cycles >
           most_detailed_cycles;
  }

  void tune_hpas() {
    if (rivals_ != options_.rivals) {
      result_.notes.push_back(fmt::format(
          "There is no HPA at the same cost for over {} cycles in all; use --target.", most_detailed_cycles));
    } else if (rivals_ == Rivals::tuned_hpa) {
      std::ranges::for_each(std::views::values(result_.targets), &Comparison::tune_hpa);
    }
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
    if (decision.time.wall < options_.scored_from || !options_.subject.selection.takes(decision)) {
      return;
    }
    if (!decision.counts && undecided_.empty()) {
      undecided_ = fmt::format("{}: {}", decision.target.path(), render::sentence(decision));
    }
    if (decision.pool() == nullptr) {
      auto& comparisons = decision.is_pool() ? result_.pools : result_.targets;
      comparisons.try_emplace(decision.target, options_.model, options_.detailed)
          .first->second.observe(outcome, rivals_);
      rivals_ = exceeds_detail() ? std::min(rivals_, Rivals::hpa) : rivals_;
    }
    if (!decision.is_pool()) {
      options_.on_decision(decision);
    }
  }

  const Options& options_;
  Period period_;
  Rivals rivals_ = options_.rivals;
  Replay result_;
  std::int64_t done_ = 0;
  std::string undecided_;
};

}  // namespace

Result<Replay> play(Trace& trace, const rules::Rules& rules, const Period& period, const Options& options) {
  return Run(period, options).play(trace, rules);
}

}  // namespace trimtab::replay
