#include "kube/election/sight.h"

#include <algorithm>
#include <utility>

namespace trimtab::kube {
namespace {

/// As many as open a breaker, by default.
constexpr int cycles_to_be_sure = 3;

}  // namespace

void Sight::note_cycle(const std::map<std::string, bool>& answered) {
  std::map<std::string, int> before = std::exchange(runs_, {});
  for (const auto& [source, has_answered] : answered) {
    const int run = before[source];
    runs_[source] = has_answered ? std::clamp(run + 1, 1, cycles_to_be_sure)
                                 : std::clamp(run - 1, -cycles_to_be_sure, -1);
  }
}

Sight::Sources Sight::lost() const {
  Sources sources;
  for (const auto& [source, run] : runs_) {
    if (run == -cycles_to_be_sure) {
      sources.insert(source);
    }
  }
  return sources;
}

bool Sight::is_better_than(const Sources& lost_by_other) const {
  bool sees_more = false;
  for (const auto& [source, run] : runs_) {
    if (lost_by_other.contains(source)) {
      sees_more = sees_more || run == cycles_to_be_sure;
    } else if (run < cycles_to_be_sure) {
      return false;
    }
  }
  return sees_more;
}

}  // namespace trimtab::kube
