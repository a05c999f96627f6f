#pragma once

#include <string>
#include <string_view>

#include "config/document/problem.h"
#include "config/document/value.h"

namespace trimtab::config {

/// A member that is null is left out, as Kubernetes does.
tl::expected<Value, Problem> parse_json(std::string_view text, const Place& place);

}  // namespace trimtab::config
