#pragma once

#include "config/import/servers.h"

namespace trimtab::config {

/// Adds the signals, the schedules and the `activity` of a ScaledObject's spec to a draft that has its
/// bounds. Gives whether KEDA takes an empty result for an error in each of its queries.
bool import_triggers(const Fields& written, Servers& servers, Draft& spec);

}  // namespace trimtab::config
