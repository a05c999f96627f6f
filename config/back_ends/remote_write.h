#pragma once

#include <vector>

#include "config/document/section.h"
#include "query/receiver.h"

namespace trimtab::config {

/// Every `[[remote_write]]`.
std::vector<query::Receiver> read_receivers(Section& root);

}  // namespace trimtab::config
