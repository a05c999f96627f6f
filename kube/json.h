#pragma once

#include <string>
#include <string_view>

#include "core/access.h"
#include "core/labels.h"
#include "core/result.h"

/// The bodies that go to and come from the API server.
namespace trimtab::kube {

class JsonView;

/// The message of a `Status`; the start of the body if that is not JSON.
std::string status_message(std::string_view body);

std::string access_review_body(const AccessQuestion& question);
Result<bool> parse_access_review(std::string_view body);

Labels config_map_data(const JsonView& config_map);

}  // namespace trimtab::kube
