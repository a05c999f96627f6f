#include "render/words.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include <fmt/format.h>

#include "core/text.h"
#include "render/forecast_words.h"

namespace trimtab::render {
namespace {

using rules::Decision;
using rules::Reason;

/// A lost watch takes all of a workload's facts with it.
bool repeats_current(const Decision& decision, const rules::Reading& reading) {
  const Verdict& current = decision.current.verdict;
  return decision.watched && &reading != &decision.current && !current &&
         current.error().detail == reading.verdict.error().detail;
}

std::string faults(const Decision& decision, rules::ReadingStatus status = rules::ReadingStatus::faulty) {
  std::vector<std::string> parts;
  decision.for_each_reading([&](const rules::Reading& reading) {
    if (reading.status == status && !repeats_current(decision, reading)) {
      parts.push_back(fmt::format("{}: {}", reading.name, describe(reading.verdict.error())));
    }
  });
  return join(parts, "; ");
}

std::string breaker_clause(const Decision& decision) {
  const std::string found = faults(decision);
  return fmt::format(
      "the breaker is {} ({})", name(decision.breaker),
      found.empty() ? fmt::format("it closes after {} in a row",
                                  count_of(static_cast<std::size_t>(decision.policy->breaker.close_after),
                                           "clean cycle"))
                    : found);
}

const rules::SignalReading& leader_of(const Decision& decision, const rules::Step& step) {
  return *std::ranges::find_if(decision.signals, [&](const rules::SignalReading& reading) {
    return reading.want && reading.want->replicas == step.replicas && reading.want->reason == step.reason;
  });
}

std::string reporting_clause(const rules::SignalReading& reading) {
  const auto pods = reading.interpretation ? reading.interpretation->reporting : std::nullopt;
  return pods ? fmt::format(" (`reporting` counts {})", format_number(*pods)) : "";
}

std::string leading_signal(const Decision& decision, const rules::Step& step) {
  const rules::SignalReading& leader = leader_of(decision, step);
  return fmt::format("{}{} is {}", leader.degraded() ? "the fallback of " : "", leader.name,
                     describe_load(decision, leader));
}

std::string rate_limit_clause(const Decision& decision, const rules::Step& step) {
  const bool up = decision.counts && decision.counts->recommended > step.replicas;
  const rules::RateLimit& limit = (up ? decision.policy->scale_up : decision.policy->scale_down).limit;
  if (limit.select == rules::Select::disabled) {
    return fmt::format("scaling {} is disabled", up ? "up" : "down");
  }
  std::vector<std::string> limits;
  for (auto rate = limit.policies.begin(); rate != limit.policies.end(); ++rate) {
    const bool shares_period = rate + 1 != limit.policies.end() && (rate + 1)->period == rate->period;
    limits.push_back((rate->unit == rules::RatePolicy::Unit::percent
                          ? format_number(rate->amount) + '%'
                          : count_of(static_cast<std::size_t>(decision.policy->in_units(rate->amount)),
                                     decision.is_pool() ? "unit" : "replica")) +
                     (shares_period ? "" : " in " + format_duration(rate->period)));
  }
  return fmt::format("the rate limit allows a {} of {}", up ? "scale-up" : "scale-down",
                     join(limits, limit.select == rules::Select::max ? " or " : " and "));
}

std::string bound_origin(const Decision& decision, Replicas bound) {
  const rules::BoundsPolicy& limits = decision.policy->bounds;
  const auto gives_it = [&](const auto& bounds) { return bounds.min == bound || bounds.max == bound; };
  if (gives_it(decision.annotated_bounds())) {
    return ", set by an annotation";
  }
  if (gives_it(limits.base)) {
    return "";
  }
  if (gives_it(decision.queried_bounds)) {
    return ", set by a query";
  }
  if (gives_it(limits.scheduled(decision.time.wall))) {
    return ", set by a schedule";
  }
  if (decision.is_pool()) {
    return " for its variants together";
  }
  return decision.state ? " in the state " + quote(*decision.state)
                        : " until its version state has been read";
}

std::string when(WallTime time, WallTime now) {
  return time - now < std::chrono::hours(12) ? format_time_of_day(time) : format_rfc3339(time);
}

std::string move(const Decision& decision) {
  const rules::Counts& counts = *decision.counts;
  const Reason reason = decision.reason();
  const char* units = counts.desired == decision.policy->unit() ? " unit" : " units";
  const std::string current = amount(decision, counts.current);
  const std::string desired = amount(decision, counts.desired) + (decision.is_pool() ? units : "");
  if (counts.desired == counts.current) {
    return "kept " + desired;
  }
  // The move is an earlier decision's, and not the fault's.
  if (reason == Reason::breaker_hold || reason == Reason::recovery_hold || reason == Reason::skipped ||
      reason == Reason::frozen) {
    return fmt::format("currently {}, with the desired count held at {}", current, desired);
  }
  return fmt::format("{} from {} to {}", counts.desired > counts.current ? "up" : "down", current, desired);
}

std::string floor_clause(const Decision& decision) {
  const rules::AtLeast& at_least = *decision.policy->at_least;
  const std::string source = at_least.source_for(decision.target).path();
  if (const auto count = decision.at_least->source) {
    return fmt::format("`at_least` requires {0} times the count of {2} ({1})", format_number(at_least.ratio),
                       format_number(*count), source);
  }
  return fmt::format("its `at_least` minimum stays the same while {} has no decision", source);
}

std::string drift_note(const Decision& decision) {
  if (decision.change->cause != rules::Cause::drift) {
    return "";
  }
  const bool named = decision.workload && !decision.workload->manager.empty();
  return named ? fmt::format(" (drift, by {})", quote(decision.workload->manager)) : " (drift)";
}

std::string describe_queue(const Decision& decision, const rules::SignalReading& reading) {
  using Throughput = rules::QueueEstimate::Throughput;
  if (!reading.interpretation || !reading.interpretation->queue) {
    return "";
  }
  const rules::QueueEstimate& queue = *reading.interpretation->queue;
  const std::string arrivals = fmt::format(" with {} arriving per second", format_number(queue.arrivals));
  if (queue.certainty == Throughput::unknown) {
    return arrivals;
  }
  return fmt::format(
      "{}, and one {} finishes {}{} per second", arrivals, decision.is_pool() ? "unit" : "replica",
      queue.certainty == Throughput::at_least ? "at least " : "", format_number(queue.throughput));
}

std::string describe_tokens(const Decision& pool) {
  const std::optional<rules::TokenDemand> demand = pool.is_pool() ? pool.as_pool()->demand : std::nullopt;
  return demand ? fmt::format(" ({:.0f} tokens arrive per second, and it plans for {:.0f})", demand->arriving,
                              demand->planned)
                : "";
}

std::string holders_clause(const Decision& decision) {
  const rules::BudgetRoom& room = *decision.budget;
  std::vector<std::string> others;
  for (const rules::Holder& holder : *room.holders) {
    if (holder.target != decision.target) {
      const char* by_priority = holder.priority > room.priority ? "its higher priority" : "its share";
      others.push_back(fmt::format("{} to {} for {}", format_number(rules::in_accelerators(holder.allotted)),
                                   holder.target.path(),
                                   holder.is_at_its_minimum ? "its minimum" : by_priority));
    }
  }
  return others.empty() ? "" : ", and gives " + join(others, ", ");
}

std::string budget_clause(const Decision& decision, const rules::Step& step) {
  const rules::BudgetRoom& room = *decision.budget;
  const std::string cut = fmt::format("it is cut by {}", decision.cut());
  const std::string limit = format_number(rules::in_accelerators(room.limit));
  if (!room.is_complete) {
    return fmt::format("{} until the count of each member of the budget {} is known", cut, room.budget);
  }
  if (room.due(decision.counts ? decision.counts->current : 0, 0) > step.replicas) {
    return fmt::format("{} until others have released their part of the {} in the budget {}", cut, limit,
                       room.budget);
  }
  return fmt::format("{}: the budget {} has {}{}", cut, room.budget, limit, holders_clause(decision));
}

bool reason_tells_of_breaker(Reason reason) {
  return reason == Reason::breaker_hold || reason == Reason::breaker_max ||
         reason == Reason::breaker_fallback || reason == Reason::breaker_webhook;
}

}  // namespace

std::string amount(const Decision& decision, Replicas count) {
  return decision.policy->unit() == 1 ? std::to_string(count)
                                      : fmt::to_string(decision.policy->in_units(count));
}

std::string describe(const Fault& fault) {
  return fmt::format("{}: {}", name(fault.kind), fault.detail);
}

std::string describe_load(const Decision& decision, const rules::SignalReading& reading,
                          std::string_view after_value) {
  const rules::Signal& signal =
      decision.policy->signals[static_cast<std::size_t>(&reading - decision.signals.data())];
  const double value = reading.value.value_or(0);
  const std::string pods = reading.pods > 0 ? " over " + count_of(reading.pods, "pod") : "";
  if (signal.saturation) {
    return fmt::format("at a load that needs {} units{}", format_number(value), describe_tokens(decision));
  }
  if (std::holds_alternative<rules::Backlog>(signal.kind)) {
    return format_number(value) + describe_queue(decision, reading);
  }
  if (signal.is_total()) {
    return fmt::format("{}{}{}{} at {} per {}", reading.is_lower_bound ? "at least " : "",
                       format_number(value), pods, after_value, format_number(reading.goal),
                       decision.is_pool() ? "unit" : "replica");
  }
  return fmt::format("{}{} against a setpoint of {}", format_number(value / std::max(reading.pods, 1U)), pods,
                     format_number(signal.goal));
}

std::string describe_writing(const Decision& decision) {
  using rules::WriteState;
  if (!decision.write) {
    return "";
  }
  const std::string& detail = decision.write->detail;
  switch (decision.write->state) {
    case WriteState::failed:
      return fmt::format("the write failed ({})", detail);
    case WriteState::standby:
      return fmt::format("not written by this instance, since {} holds the Lease", detail);
    case WriteState::no_lease:
      return fmt::format("not written, since this instance does not hold the Lease ({})", detail);
    case WriteState::unknown:
      return fmt::format("not written ({})", detail);
    case WriteState::held:
      return "no scale-down is written while the count is held";
    case WriteState::own_hpa:
      return fmt::format("not written, since the HPA {} applies the count", detail);
    case WriteState::other_hpa:
      return fmt::format("not written for as long as the HPA {} scales it on other metrics", detail);
    case WriteState::contested:
      return fmt::format(
          "not written for now, since {} keeps overwriting the count",
          detail.empty() ? "a client that Kubernetes does not name" : "the field manager " + quote(detail));
    default:
      return "";
  }
}

namespace {

std::string own_reason(const Decision& decision, const rules::Step& step) {
  const std::string count = amount(decision, step.replicas);
  const std::string until = step.until ? when(*step.until, decision.time.wall) : "";
  switch (step.reason.value_or(Reason::current_unknown)) {
    case Reason::signal:
      return leading_signal(decision, step);
    case Reason::tolerance:
      return fmt::format("{}, which is within tolerance of {}", leading_signal(decision, step), count);
    case Reason::missing_pods:
      return fmt::format("{}, but pods that report no metrics or are not ready count as fully loaded{}",
                         leading_signal(decision, step), reporting_clause(leader_of(decision, step)));
    case Reason::activity:
      return "there is work to do";
    case Reason::idle:
      return "there is no work to do";
    case Reason::no_signal:
      return "a signal has no trusted value";
    case Reason::starting:
      return "it does not scale down until the scale-down window has filled, at " + until;
    case Reason::scale_down_window:
      return fmt::format("the scale-down window holds {} until {}", count, until);
    case Reason::scale_up_window:
      return fmt::format("the scale-up window holds {} until {}", count, until);
    case Reason::rate_limit:
      return rate_limit_clause(decision, step);
    case Reason::breaker_hold:
      return breaker_clause(decision);
    case Reason::breaker_max:
      return breaker_clause(decision) + " and its action is max";
    case Reason::breaker_fallback:
      return fmt::format("{} and its fallback is {}", breaker_clause(decision), count);
    case Reason::breaker_webhook:
      return fmt::format("{} and its webhook answered {}", breaker_clause(decision), count);
    case Reason::recovery_hold:
      return "there was a gap in the readings, so it does not scale down until " + until;
    case Reason::skipped:
      return "its source is overloaded, and it does not scale down while its queries wait their turn";
    case Reason::rollout:
      return "a rollout defers the scale-down, at most until " + until;
    case Reason::idle_wait:
      return fmt::format("scaling to zero needs {} without work, so it will not happen before {}",
                         format_duration(decision.policy->idle_after), until);
    case Reason::min_replicas:
      return fmt::format("the minimum is {}{}", count, bound_origin(decision, step.replicas));
    case Reason::max_replicas:
      return fmt::format("the maximum is {}{}", count, bound_origin(decision, step.replicas));
    case Reason::parked:
      return "it was scaled to zero, which its bounds never allow";
    case Reason::paused:
      return "the annotation trimtab/paused is set" + (step.until ? " until " + until : "");
    case Reason::pinned:
      return fmt::format("the annotation trimtab/pin holds it at {}{}", count,
                         step.until ? " until " + until : "");
    case Reason::frozen:
      return "a freeze blocks scale-downs until " + until;
    case Reason::at_least:
      return floor_clause(decision);
    case Reason::settling:
      return leading_signal(decision, step) +
             ", but only measurements from settled pods can justify a scale-up";
    case Reason::max_growth:
      return fmt::format("{}, and `max_growth` allows only {} until the new replicas are seen to help",
                         leading_signal(decision, step), count);
    case Reason::no_effect:
      return leading_signal(decision, step) + ", and adding replicas has not improved it";
    case Reason::probe:
      return fmt::format("{}, and it is trying {} to measure the throughput of one replica",
                         leading_signal(decision, step), count);
    case Reason::forecast:
      return forecast_clause(decision);
    case Reason::forecast_loading:
      return "it does not scale down until the history for its forecast has been read";
    case Reason::budget:
      return budget_clause(decision, step);
    case Reason::guard:
      return fmt::format("the guard {} blocks a scale-up", decision.brake()->name);
    default:
      return fmt::format("the count has never been read ({})", faults(decision));
  }
}

std::string pool_clause(const Decision& pool) {
  return fmt::format("the pool {} ({})", pool.target.name, sentence(pool));
}

std::string share_clause(const Decision& variant) {
  const rules::Share& share = variant.as_variant()->share;
  const std::string pool = pool_clause(*variant.pool());
  if (share.reason == Reason::standing_in) {
    return "it makes up for another variant's unobtainable replicas in " + pool;
  }
  if (share.reason == Reason::awaiting_ready) {
    return fmt::format("it goes to {} only when the other variants are ready in {}", share.goal, pool);
  }
  return "that is its share of " + pool +
         (share.unobtainable > 0 ? fmt::format(", with {} unobtainable", share.unobtainable) : "");
}

}  // namespace

std::string because(const Decision& decision, const rules::Step& step) {
  return step.stage == rules::Stage::share ? share_clause(decision) : own_reason(decision, step);
}

std::string sentence(const Decision& decision) {
  const rules::Step* step = decision.deciding_step();
  if (!decision.counts || step == nullptr) {
    return "no decision, because " + because(decision, {});
  }
  if (step->reason == Reason::parked) {
    return fmt::format("parked, because {}; it would have {}", because(decision, *step),
                       decision.counts->desired);
  }
  std::string text = fmt::format("{}, because {}", move(decision), because(decision, *step));
  if (const rules::Step& wanted = decision.steps.front();
      wanted.reason != Reason::no_signal && wanted.replicas != decision.counts->desired) {
    text = fmt::format("wanted {}; {}", amount(decision, wanted.replicas), text);
  }
  if (decision.breaker != breaker::State::closed && decision.pool() == nullptr &&
      !reason_tells_of_breaker(decision.reason())) {
    text += "; " + breaker_clause(decision);
  }
  if (const std::string covered = faults(decision, rules::ReadingStatus::covered); !covered.empty()) {
    text += fmt::format("; degraded ({})", covered);
  }
  if (const std::string writing = describe_writing(decision); !writing.empty()) {
    text += "; " + writing;
  }
  if (decision.policy->shadow) {
    text += "; in shadow mode, nothing is applied";
  }
  if (const auto problems = decision.annotation_problems(); !problems.empty()) {
    text += fmt::format("; bad annotation ({})", join(problems, "; "));
  }
  return text;
}

std::string as_sentence(std::string clause) {
  if (!clause.empty()) {
    clause.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(clause.front())));
  }
  return clause + '.';
}

bool changes_count(const rules::Change& change) {
  return change.after->change && change.before && change.before->counts &&
         change.before->counts->current != change.after->counts->current;
}

std::string change_line(const rules::Change& change) {
  const Decision& after = *change.after;
  const Decision* before = change.before.get();
  std::string line = after.target.path() + ": ";
  if (before != nullptr && before->breaker != after.breaker) {
    line += fmt::format("breaker {} -> {}; ", name(before->breaker), name(after.breaker));
  }
  if (changes_count(change) && !after.is_pool()) {
    line += fmt::format("replicas {} -> {}{}; ", before->counts->current, after.counts->current,
                        drift_note(after));
  }
  return (after.is_pool() ? "the pool " : "") + line + sentence(after);
}

std::string unknown_fleet_line(const rules::UnknownFleet& fleet) {
  return fmt::format("the targets of the fleet at {} are not known yet ({})", fleet.origin,
                     describe(fleet.fault));
}

std::string clash_line(const rules::Clash& clash) {
  return fmt::format("{}: the fleets at {} and {} both match it, and the first wins", clash.target.path(),
                     clash.winner, clash.loser);
}

}  // namespace trimtab::render
