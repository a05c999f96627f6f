#pragma once

#include <string>

#include "rules/record/recording.h"
#include "rules/target/decision.h"

namespace trimtab::render {

/// The decision's sentence, and below it each reading with its verdict and each step with its count. A
/// pool has its variants too, and a variant its pool.
std::string explanation(const rules::Decision& decision);
/// Each series with its value or its fault.
std::string explanation(const rules::Recording& recording);

}  // namespace trimtab::render
