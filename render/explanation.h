#pragma once

#include <string>
#include <vector>

#include "render/columns.h"
#include "rules/record/recording.h"
#include "rules/target/decision.h"

namespace trimtab::render {

/// The decision's sentence, and below it each reading with its verdict and each step with its count. A
/// pool has its variants too, and a variant its pool.
std::string explanation(const rules::Decision& decision);
/// Each series with its value or its fault.
std::string explanation(const rules::Recording& recording);

// The parts of an explanation that the page shows too. A table's first row is its heading.

std::string reading_detail(const rules::Decision& decision, const rules::Reading& reading);
std::string reading_detail(const rules::Decision& decision, const rules::SignalReading& reading);
std::vector<Row> step_rows(const rules::Decision& decision);
std::vector<Row> variant_rows(const rules::Decision& pool);
std::vector<std::string> capacity_sentences(const rules::Decision& pool);
std::vector<std::string> ended_pin_sentences(const rules::Decision& decision);
/// The decision has to be frozen.
std::string freeze_sentence(const rules::Decision& decision);

}  // namespace trimtab::render
