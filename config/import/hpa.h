#pragma once

#include <set>
#include <vector>

#include "config/import/adapter.h"

namespace trimtab::config {

/// The rules by which the metrics of HPAs become queries.
struct Adapter {
  std::vector<AdapterRule> rules;
  /// Empty for the default one.
  std::string source;
  /// The indices of the rules that some HPA has needed.
  std::set<std::size_t> used;
};

/// Why there is nothing to import in it, if KEDA has made it or it follows Trimtab.
std::optional<std::string> why_hpa_is_derived(const Fields& object);

Result<DraftTarget> import_hpa(const Fields& object, const std::string& default_namespace, Adapter& adapter);

}  // namespace trimtab::config
