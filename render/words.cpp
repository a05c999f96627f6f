#include "render/words.h"

#include <algorithm>
#include <vector>

#include "core/text.h"

namespace trimtab::render {
namespace {

using rules::Decision;
using rules::Reason;

std::string faults(const Decision& decision) {
  std::vector<std::string> parts;
  decision.for_each_reading([&](std::string_view source, const rules::Reading& reading) {
    if (!reading.verdict) {
      parts.push_back(fmt::format("{}: {}", source, describe(reading.verdict.error())));
    }
  });
  return join(parts, "; ");
}

std::string breaker_clause(const Decision& decision) {
  const std::string found = faults(decision);
  return fmt::format(
      "the breaker is {} ({})", name(decision.breaker),
      found.empty()
          ? fmt::format("it closes after {} in a row",
                        count_of(static_cast<std::size_t>(decision.rule->breaker.close_after), "clean cycle"))
          : found);
}

std::string load_clause(const Decision& decision, std::size_t index) {
  return fmt::format("{} at {} a replica", format_number(decision.signals[index].last_accepted.value_or(0)),
                     format_number(decision.rule->signals[index].per_replica));
}

std::string leading_signal(const Decision& decision) {
  const auto leader = std::ranges::max_element(decision.signals, {}, &rules::SignalReading::wants);
  const auto index = static_cast<std::size_t>(leader - decision.signals.begin());
  return fmt::format("{} is {}", decision.rule->signals[index].name, load_clause(decision, index));
}

std::string when(WallTime time, WallTime now) {
  return time - now < std::chrono::hours(12) ? format_time_of_day(time) : format_rfc3339(time);
}

std::string because(const Decision& decision) {
  const rules::Step* step = decision.deciding_step();
  const Replicas held = step != nullptr ? step->replicas : 0;
  const std::string until = step != nullptr && step->until ? when(*step->until, decision.time.wall) : "";
  switch (decision.reason()) {
    case Reason::signal:
      return leading_signal(decision);
    case Reason::tolerance:
      return fmt::format("{}, which is within tolerance of {}", leading_signal(decision), held);
    case Reason::starting:
      return "nothing falls until the scale-down window has filled, at " + until;
    case Reason::scale_down_window:
      return fmt::format("the scale-down window holds {} until {}", held, until);
    case Reason::breaker_hold:
      return breaker_clause(decision);
    case Reason::breaker_max:
      return breaker_clause(decision) + " and its action is max";
    case Reason::recovery_hold:
      return "nothing falls after a gap in the readings, until " + until;
    case Reason::min_replicas:
      return fmt::format("the minimum is {}", held);
    case Reason::max_replicas:
      return fmt::format("the maximum is {}", held);
    case Reason::current_unknown:
      return fmt::format("the count has never been read ({})", faults(decision));
  }
  return {};
}

std::string move(const rules::Counts& counts) {
  if (counts.desired == counts.current) {
    return fmt::format("kept {}", counts.desired);
  }
  return fmt::format("{} from {} to {}", counts.desired > counts.current ? "up" : "down", counts.current,
                     counts.desired);
}

bool reason_tells_of_breaker(Reason reason) {
  return reason == Reason::breaker_hold || reason == Reason::breaker_max || reason == Reason::current_unknown;
}

}  // namespace

std::string describe(const breaker::Fault& fault) {
  return fmt::format("{}: {}", name(fault.kind), fault.detail);
}

std::string sentence(const Decision& decision) {
  if (!decision.counts) {
    return "no decision, because " + because(decision);
  }
  const bool recommended = decision.steps.front().stage == rules::Stage::recommendation;
  std::string text = fmt::format("{}, because {}", move(*decision.counts), because(decision));
  if (recommended && decision.counts->recommended != decision.counts->desired) {
    text = fmt::format("wanted {}; {}", decision.counts->recommended, text);
  }
  if (decision.breaker != breaker::State::closed && !reason_tells_of_breaker(decision.reason())) {
    text += "; " + breaker_clause(decision);
  }
  return text;
}

std::string change_line(const rules::Change& change) {
  const Decision& after = *change.after;
  const Decision* before = change.before.get();
  std::string line = after.target.path() + ": ";
  if (before != nullptr && before->breaker != after.breaker) {
    line += fmt::format("breaker {} -> {}; ", name(before->breaker), name(after.breaker));
  }
  if (after.change && after.counts && before != nullptr && before->counts) {
    line += fmt::format("replicas {} -> {}{}; ", before->counts->current, after.counts->current,
                        after.change->cause == rules::Cause::drift ? " (drift)" : "");
  }
  return line + sentence(after);
}

std::string clash_line(const rules::Clash& clash) {
  return fmt::format("{}: the fleets at {} and {} both match it, and the first wins", clash.target.path(),
                     clash.winner, clash.loser);
}

std::string explanation(const Decision& decision) {
  std::string text =
      fmt::format("{}: {}\n", printable(decision.target.path(), 2 * longest_name + 1), sentence(decision));
  const breaker::Verdict& current = decision.current.verdict;
  text += fmt::format("  current: {}\n", current ? format_number(*current) : describe(current.error()));
  for (std::size_t index = 0; index < decision.signals.size(); ++index) {
    const rules::SignalReading& reading = decision.signals[index];
    text += fmt::format("  {}: {}{}\n", decision.rule->signals[index].name,
                        reading.verdict ? load_clause(decision, index) : describe(reading.verdict.error()),
                        reading.wants ? fmt::format(", wants {}", *reading.wants) : "");
  }
  return text;
}

}  // namespace trimtab::render
