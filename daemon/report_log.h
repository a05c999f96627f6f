#pragma once

#include "rules/report.h"

namespace trimtab::daemon {

void log_report(const rules::Report& report);

}  // namespace trimtab::daemon
