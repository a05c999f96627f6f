#include "rules/policy/policy.h"

#include "core/names.h"

namespace trimtab::rules {

Labels ScalingPolicy::labels_of(const TargetId& target) const {
  Labels all = labels;
  all.emplace(target_label, target.name);
  all.emplace(namespace_label, target.name_space);
  return all;
}

Labels ScalingPolicy::compat_labels_of(const TargetId& target, bool as_scraped) const {
  Labels all{{std::string(variant_label), target.name},
             {"namespace", target.name_space},
             {"accelerator_type", accelerator.empty() ? "unresolved" : accelerator}};
  if (as_scraped) {
    all.emplace("exported_namespace", target.name_space);
  }
  all.insert(labels.begin(), labels.end());
  return all;
}

}  // namespace trimtab::rules
