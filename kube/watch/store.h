#pragma once

#include <map>
#include <set>
#include <vector>

#include "kube/watch/object.h"

namespace trimtab::kube {

/// The objects of one kind, as last seen.
class Store {
 public:
  struct Entry {
    Object object;
    std::string version;
    std::int64_t generation = 0;
    std::string spare_labels;
  };

  /// What a revision has changed.
  struct Touched {
    TargetId id;
    /// Before and after.
    std::set<std::string> subjects;
  };

  /// None if no field that is in use has changed.
  std::optional<Touched> put(Revision revision);
  /// With a whole list.
  void replace(std::vector<Revision> revisions);
  /// Gives the objects those of their spare labels.
  void use_labels(const std::set<std::string, std::less<>>& keys);

  const std::map<TargetId, Entry>& entries() const { return entries_; }
  /// Null if there is none.
  const Entry* find(const TargetId& id) const;
  /// Those that have it among their subjects.
  std::vector<TargetId> about(const TargetId& subject) const;

 private:
  std::map<TargetId, Entry> entries_;
  /// Each subject, with the name of an object that is about it.
  std::set<std::pair<TargetId, std::string>> by_subject_;
};

}  // namespace trimtab::kube
