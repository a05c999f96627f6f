#pragma once

#include <string_view>

#include "core/result.h"
#include "rules/target/decision.h"

namespace trimtab::replay {

/// Which targets are meant: `NAMESPACE/NAME`, a name in any namespace, or all of them if it is empty.
class Selection {
 public:
  explicit Selection(std::string_view text = "");

  bool takes(const TargetId& target) const;
  /// A pool and its variants go together.
  bool takes(const rules::Decision& decision) const;
  /// It names one of the targets, or a pool or a variant of that name.
  bool names(const rules::Rule& rule) const;

  /// The rules that could have one of the targets, and those that they cannot be decided without.
  Result<rules::Rules> among(rules::Rules all) const;
  /// The same for data that names no targets, in which a fleet stands for one.
  Result<rules::Rules> as_single_targets(const rules::Rules& all) const;

 private:
  TargetId wanted_;
};

}  // namespace trimtab::replay
