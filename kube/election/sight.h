#pragma once

#include <map>
#include <set>
#include <string>

namespace trimtab::kube {

/// Which of its sources an instance can read. They are known by their keys, such as `source.thanos`.
class Sight {
 public:
  using Sources = std::set<std::string>;

  /// For each source that a cycle had queries for, whether it answered any.
  void note_cycle(const std::map<std::string, bool>& answered);
  /// Those that have answered nothing for some cycles.
  Sources lost() const;
  /// It has been reading one of those, and has missed no other, so two blind instances never trade places.
  bool is_better_than(const Sources& lost_by_other) const;

 private:
  /// Cycles in a row with an answer, or below zero without one.
  std::map<std::string, int> runs_;
};

}  // namespace trimtab::kube
