#pragma once

#include <string>

namespace trimtab::config {

/// The CustomResourceDefinition of Autoscalers, as YAML. The types, ranges and choices of its fields are
/// those that a target's schema asks for.
std::string autoscaler_definition();

}  // namespace trimtab::config
