#pragma once

#include <string_view>
#include <vector>

#include "core/result.h"
#include "rules/rule.h"

namespace trimtab::replay {

/// Which targets are meant: `NAMESPACE/NAME`, a name in any namespace, or all of them if it is empty.
class Selection {
 public:
  explicit Selection(std::string_view text = "");

  bool takes(const TargetId& target) const;
  /// The rules that could have one of the targets.
  Result<rules::Rules> among(const rules::Rules& all) const;
  /// The same for data that names no targets, in which a fleet stands for one.
  Result<std::vector<rules::Rule>> as_single_targets(const rules::Rules& all) const;

 private:
  TargetId wanted_;
};

}  // namespace trimtab::replay
