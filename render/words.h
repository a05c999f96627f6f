#pragma once

#include <string>

#include "rules/report.h"
#include "rules/target/decision.h"

namespace trimtab::render {

/// One of a decision's counts: replicas, or for a pool units of capacity.
std::string amount(const rules::Decision& decision, Replicas count);

/// `nan: the value is NaN`
std::string describe(const Fault& fault);

/// `950, at 100 per replica`, for one of the decision's signals that has a value.
std::string describe_load(const rules::Decision& decision, const rules::SignalReading& reading,
                          std::string_view after_value = ",");

/// `the write failed (...)`. Empty unless something is in the way of a write.
std::string describe_writing(const rules::Decision& decision);

/// `the maximum is 50`, for one of the decision's steps that has a reason.
std::string because(const rules::Decision& decision, const rules::Step& step);

/// `wanted 4; kept 10, because the scale-down window holds 10 until 12:05:00 UTC`
std::string sentence(const rules::Decision& decision);

/// With a capital letter and a full stop.
std::string as_sentence(std::string clause);

bool changes_count(const rules::Change& change);
/// What is new about a target, then its sentence.
std::string change_line(const rules::Change& change);
std::string unknown_fleet_line(const rules::UnknownFleet& fleet);
std::string clash_line(const rules::Clash& clash);

}  // namespace trimtab::render
