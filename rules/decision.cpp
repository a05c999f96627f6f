#include "rules/decision.h"

namespace trimtab::rules {

std::string_view name(Direction direction) {
  return direction == Direction::up ? "up" : "down";
}

std::string_view name(Cause cause) {
  return cause == Cause::decision ? "decision" : "drift";
}

std::string_view name(Action action) {
  constexpr std::array<std::string_view, 3> names{"up", "down", "no_change"};
  return names.at(static_cast<std::size_t>(action));
}

std::string_view name(Stage stage) {
  constexpr std::array<std::string_view, 4> names{"recommendation", "window", "breaker", "bounds"};
  return names.at(static_cast<std::size_t>(stage));
}

std::string_view name(Reason reason) {
  return reason_names.at(static_cast<std::size_t>(reason));
}

Action Decision::action() const {
  if (!counts || counts->desired == counts->current) {
    return Action::no_change;
  }
  return counts->desired > counts->current ? Action::up : Action::down;
}

Reason Decision::reason() const {
  const Step* step = deciding_step();
  return step != nullptr && step->reason ? *step->reason : Reason::current_unknown;
}

const Step* Decision::deciding_step() const {
  const Step* last = nullptr;
  for (const Step& step : steps) {
    last = step.reason ? &step : last;
  }
  return last;
}

bool Decision::faulty() const {
  bool found = false;
  for_each_reading([&](std::string_view, const Reading& reading) { found = found || !reading.verdict; });
  return found;
}

}  // namespace trimtab::rules
