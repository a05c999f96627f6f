#pragma once

#include <string>
#include <vector>

#include "rules/target/decision.h"

namespace trimtab::render {

// Each is for a decision that has a forecast.

/// Why the forecast wants what it does.
std::string forecast_clause(const rules::Decision& decision);
/// Its figures, or why there are none; its start-up time; and its history.
std::vector<std::string> forecast_sentences(const rules::Decision& decision);

}  // namespace trimtab::render
