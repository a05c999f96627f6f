#pragma once

#include "config/import/servers.h"
#include "core/result.h"

namespace trimtab::config {

Result<DraftTarget> import_scaled_object(const Fields& object, const std::string& default_namespace,
                                         Servers& servers);

}  // namespace trimtab::config
