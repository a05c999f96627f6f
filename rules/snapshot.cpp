#include "rules/snapshot.h"

#include <algorithm>

namespace trimtab::rules {

const Decision* Snapshot::find(const TargetId& target) const {
  const auto found = std::ranges::lower_bound(decisions, target, {}, &Decision::target);
  return found != decisions.end() && (*found)->target == target ? found->get() : nullptr;
}

std::span<const Snapshot::Entry> Snapshot::in_namespace(std::string_view name_space) const {
  return std::ranges::equal_range(decisions, name_space, {}, [](const Entry& entry) -> std::string_view {
    return entry->target.name_space;
  });
}

}  // namespace trimtab::rules
