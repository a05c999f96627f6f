#include "replay/explain/reconstruct.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "replay/explain/as_it_ran.h"
#include "replay/explain/assumptions.h"
#include "replay/explain/lead_in.h"
#include "replay/explain/past_workloads.h"
#include "replay/model/simulation.h"

namespace trimtab::replay {
namespace {

class Reconstructor {
 public:
  Reconstructor(const config::Settings& settings, Narrowed narrowed, WallTime time,
                const HistoryTrace::Fetch& fetch)
      : settings_(settings),
        narrowed_(std::move(narrowed)),
        cycle_(cycle_at(time, settings.interval)),
        fetch_(fetch),
        gauges_(fetch, settings.sources.at("").selector) {}

  Result<render::Reconstruction> run(const ListWorkloads& list_workloads) {
    return read_gauges()
        .and_then(
            [&] { return past_workloads(narrowed_, list_workloads(narrowed_.rules), timeline_, cycle_); })
        .and_then([&](PastWorkloads&& past) { return decide(std::move(past)); })
        .map_error([&](const Error& error) { return with_publications(error); });
  }

 private:
  /// With the next, if what was published may be of that.
  WallTime last_cycle() const {
    WallTime last = cycle_;
    for (const GaugeSample& sample : samples_) {
      last = std::clamp(sample.last_possible_cycle, last, cycle_ + settings_.interval);
    }
    return last;
  }

  Result<void> read_gauges() {
    return read_samples(gauges_, {narrowed_.target, narrowed_.is_pool}, cycle_, settings_.interval)
        .and_then([&](std::vector<GaugeSample>&& samples) {
          samples_ = std::move(samples);
          lead_in_ = lead_in(narrowed_.rules, cycle_, samples_);
          return Timeline::read(gauges_, narrowed_.known_targets, period_from(lead_in_.first));
        })
        .map([&](Timeline&& timeline) { timeline_ = std::move(timeline); });
  }

  Period period_from(WallTime first) const {
    return Period::between(first, last_cycle(), settings_.interval);
  }

  Result<render::Reconstruction> decide(PastWorkloads past) {
    HistoryTrace trace(narrowed_.rules, std::move(past.workloads), fetch_);
    const auto first = first_cycle_with_data(trace, narrowed_, lead_in_);
    if (!first) {
      return forward_error(first);
    }
    if (!*first) {
      return fail(
          "Prometheus has no count or no data for {} from {} to {}: that is before its data begins, or {}{}",
          narrowed_.target.path(), format_exact_time(lead_in_.first), format_exact_time(cycle_),
          narrowed_.is_in_a_fleet ? "no fleet had such a target" : "the workload did not exist",
          narrowed_.is_in_a_fleet ? advice_on_autoscalers(settings_) : "");
    }
    return play(trace, **first).and_then([&] { return conclude(**first, past.assumptions); });
  }

  Result<void> play(Trace& trace, WallTime first) {
    return simulate(trace, {.rules = narrowed_.rules,
                            .period = period_from(first),
                            .models = {[this] { return std::make_unique<AsItRan>(timeline_); }},
                            .warm_start = true,
                            .freezes = [this](WallTime cycle) { return timeline_.freezes_at(cycle); },
                            .on_outcome = [this](const Outcome& outcome) { note(outcome.decision); },
                            .on_cycle = [](auto&&...) { return true; }});
  }

  void note(const rules::Decision& decision) {
    if (decision.target != narrowed_.target || decision.is_pool() != narrowed_.is_pool) {
      return;
    }
    gists_[decision.time.wall] = render::Gist::of(decision);
    if (decision.time.wall == cycle_) {
      // A shadow's tally would be that of the lead-in, and not of the daemon's life.
      decision_.emplace(decision).shadow.reset();
    }
  }

  Result<render::Reconstruction> conclude(WallTime began, const std::vector<std::string>& about_workloads) {
    if (!decision_) {
      return fail("no fleet had {} at {} any more", narrowed_.target.path(), format_exact_time(cycle_));
    }
    render::Reconstruction result{std::move(*decision_)};
    for (const GaugeSample& sample : samples_) {
      result.published.push_back(compare(sample, gists_));
    }
    result.assumptions = assumptions_of(result, narrowed_, began);
    if (narrowed_.is_in_a_fleet && settings_.autoscalers) {
      result.assumptions.emplace_back(
          "No Autoscaler had the target. If one did, give its YAML as a further --config.");
    }
    std::ranges::copy(about_workloads, std::back_inserter(result.assumptions));
    return result;
  }

  /// They are of use even where no reconstruction can be made.
  Error with_publications(Error error) const {
    for (const GaugeSample& sample : samples_) {
      error.message += "; " + render::describe_publication(sample.published);
    }
    return error;
  }

  const config::Settings& settings_;
  Narrowed narrowed_;
  WallTime cycle_;
  const HistoryTrace::Fetch& fetch_;
  OwnGauges gauges_;

  std::vector<GaugeSample> samples_;
  Period lead_in_{};
  Timeline timeline_;
  std::map<WallTime, render::Gist> gists_;
  std::optional<rules::Decision> decision_;
};

}  // namespace

Result<render::Reconstruction> reconstruct(const config::Settings& settings, const TargetId& target,
                                           WallTime time, const HistoryTrace::Fetch& fetch,
                                           const ListWorkloads& list_workloads) {
  return narrow(settings, target).and_then([&](Narrowed&& narrowed) {
    return Reconstructor(settings, std::move(narrowed), time, fetch).run(list_workloads);
  });
}

}  // namespace trimtab::replay
