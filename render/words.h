#pragma once

#include <string>

#include "rules/decision.h"
#include "rules/engine.h"

namespace trimtab::render {

/// `nan: the value is NaN`
std::string describe(const breaker::Fault& fault);

/// `wanted 4; kept 10, because the scale-down window holds 10 until 12:05:00 UTC`
std::string sentence(const rules::Decision& decision);

/// What is new about a target, then its sentence.
std::string change_line(const rules::Change& change);
std::string clash_line(const rules::Clash& clash);

/// The sentence, and below it each reading with its verdict.
std::string explanation(const rules::Decision& decision);

}  // namespace trimtab::render
