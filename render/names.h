#pragma once

#include <string_view>

/// Names that the gauges, the external metrics API and the generated manifests have to agree on.
namespace trimtab::render {

inline constexpr std::string_view desired_metric = "trimtab_desired_replicas";
inline constexpr std::string_view target_label = "target";
inline constexpr std::string_view namespace_label = "target_namespace";

}  // namespace trimtab::render
