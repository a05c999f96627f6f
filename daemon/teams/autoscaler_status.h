#pragma once

#include <optional>
#include <string>

#include "config/autoscalers/roster.h"
#include "rules/target/decision.h"

namespace trimtab::daemon {

inline constexpr std::string_view ready_condition = "Ready";

/// The reading whose query a source cannot parse or evaluate; null if there is none.
const rules::Reading* refused_reading(const rules::Decision& decision);
std::string describe_refusal(const rules::Reading& refused);

/// Each of its queries has had an answer, whatever was in that.
bool has_all_answers(const rules::Decision& decision);

/// `decision` is that of the rule in force, and is null if there is none.
kube::AutoscalerStatus status_of(const config::Roster::Standing& standing, const rules::Decision* decision,
                                 WallTime now);

/// Messages hold loads and times, which change all the while, so they alone are not worth a write.
bool is_worth_writing(const kube::AutoscalerStatus& next, const kube::AutoscalerStatus& written);

}  // namespace trimtab::daemon
