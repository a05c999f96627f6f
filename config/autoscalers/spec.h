#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "config/settings.h"

namespace trimtab::config {

/// What an Autoscaler's decisions are for.
enum class Mode : std::uint8_t { write, metric, shadow };
inline constexpr std::array<std::string_view, 3> mode_names{"Write", "Metric", "Shadow"};

struct AutoscalerSpec {
  TargetId id;
  const Value& spec;
  /// Those of the object that are Trimtab's.
  Labels annotations;
  /// It stands in for a spec that is refused, so its bounds are cut to the administrator's limit and not
  /// refused too.
  bool stands_in = false;
  /// That one is a shadow's, so this is too, whatever its own mode.
  bool is_shadow = false;
};

/// The rule for an Autoscaler, if it keeps to the terms, which the settings have to have.
tl::expected<rules::Rule, Problems> read_autoscaler(const AutoscalerSpec& object, const Settings& settings);

/// Under the names that an Autoscaler gives, and with its namespace among the matchers of Trimtab's own
/// queries.
query::Sources sources_of_tenant(const AutoscalerTerms& terms, const query::Sources& sources,
                                 const std::string& name_space);

}  // namespace trimtab::config
