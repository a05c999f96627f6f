#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"

namespace trimtab::net {

/// An http or https URL. The error never repeats it, since it may hold a password.
Result<std::string> parse_url(std::string_view text);
/// One that paths can be appended to.
Result<std::string> parse_base_url(std::string_view text);

std::string percent_decode(std::string_view text);

/// The decoded parts of a path between its slashes; a closing slash adds none.
std::vector<std::string> path_segments(std::string_view path);

/// The decoded value of the first parameter of that name in a query string.
std::optional<std::string> query_parameter(std::string_view query, std::string_view name);

}  // namespace trimtab::net
