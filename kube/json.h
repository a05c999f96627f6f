#pragma once

#include <string>
#include <string_view>

#include "core/access.h"
#include "core/labels.h"
#include "core/result.h"

/// The bodies that go to and come from the API server.
namespace trimtab::kube {

/// The message of a `Status`; the start of the body if that is not JSON.
std::string status_message(std::string_view body);

std::string access_review_body(const AccessQuestion& question);
Result<bool> parse_access_review(std::string_view body);

/// The `data` of the ConfigMap that a line of a watch adds or modifies.
Result<Labels> parse_config_map_event(std::string_view line);

}  // namespace trimtab::kube
