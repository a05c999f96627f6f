#include "daemon/change_events.h"

#include <array>

#include "core/text.h"
#include "render/words.h"

namespace trimtab::daemon {
namespace {

using rules::Decision;

constexpr std::array<const char*, enum_count<breaker::State>> breaker_reasons{
    "BreakerClosed", "BreakerSuspect", "BreakerOpen", "BreakerRecovering"};

/// A count that is only being held has not changed by a decision, so the workload must have left it.
std::string reason_for_scaling(const Decision& decision) {
  const rules::Step* step = decision.deciding_step();
  if (step == nullptr) {
    return render::sentence(decision);
  }
  return (step->reason == rules::Reason::breaker_hold ? "back to the last desired count, since " : "") +
         render::because(decision, *step);
}

kube::Event count_event(const rules::Change& change) {
  const Decision& after = *change.after;
  const std::string occasion = std::to_string(after.workload->generation);
  const std::string move =
      fmt::format("from {} to {}", change.before->counts->current, after.counts->current);
  if (after.change->cause == rules::Cause::decision) {
    const Decision& cause = change.before->action() == rules::Action::no_change ? after : *change.before;
    return {kube::reference_to(*after.workload), false, "Scaled",
            fmt::format("Scaled {}: {}", move, reason_for_scaling(cause)), occasion};
  }
  const std::string& manager = after.workload->manager;
  return {kube::reference_to(*after.workload), false, "Drifted",
          fmt::format("Changed {} by {}: {}", move, manager.empty() ? "something else" : quote(manager),
                      render::sentence(after)),
          occasion};
}

kube::Event annotation_event(const Decision& decision) {
  const std::string note = join(decision.annotation_problems(), "; ");
  return {kube::reference_to(*decision.workload), true, "InvalidAnnotation", note, note};
}

const char* write_reason(rules::WriteState state) {
  if (state == rules::WriteState::contested) {
    return "Contested";
  }
  return state == rules::WriteState::other_hpa ? "ScaledByOtherHPA" : "WriteFailed";
}

}  // namespace

std::vector<kube::Event> events_of(const rules::Change& change) {
  const Decision* before = change.before.get();
  const Decision& after = *change.after;
  std::vector<kube::Event> events;
  if (!after.workload || after.policy->shadow) {
    return events;
  }
  const auto add = [&](bool is_warning, const char* reason, const std::string& note) {
    events.push_back({kube::reference_to(*after.workload), is_warning, reason, note,
                      format_exact_time(after.time.wall) + note});
  };
  if (render::changes_count(change)) {
    events.push_back(count_event(change));
  }
  if (after.breaker != (before != nullptr ? before->breaker : breaker::State::closed)) {
    add(after.faulty(), breaker_reasons.at(static_cast<std::size_t>(after.breaker)), render::sentence(after));
  }
  if (after.deferred() && (before == nullptr || before->deferred_since != after.deferred_since)) {
    add(false, "ScaleDownDeferred", render::sentence(after));
  }
  if (rules::new_pin(before, after)) {
    add(false, after.pin ? "Pinned" : "Unpinned", render::sentence(after));
  }
  if (rules::new_freeze(before, after)) {
    add(false, after.frozen_until ? "Frozen" : "Thawed",
        after.frozen_until ? "Nothing scales down until " + format_rfc3339(*after.frozen_until)
                           : "The freeze has ended");
  }
  // A count that cannot be read is the breaker's to tell of.
  if (rules::new_write_trouble(before, after) && after.current.verdict) {
    add(true, write_reason(after.write->state), render::describe_writing(after));
  }
  if (rules::new_annotation_problems(before, after)) {
    events.push_back(annotation_event(after));
  }
  return events;
}

std::vector<kube::Event> standing_events_of(const Decision& decision) {
  return decision.annotation_problems().empty() || decision.policy->shadow || !decision.workload
             ? std::vector<kube::Event>()
             : std::vector{annotation_event(decision)};
}

}  // namespace trimtab::daemon
