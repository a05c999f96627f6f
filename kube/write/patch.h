#pragma once

#include <memory>
#include <optional>
#include <string>

#include "kube/client.h"
#include "kube/watch/object_reader.h"
#include "kube/watch/store.h"

namespace trimtab::kube {

/// A change of the count in one object, which holds only for the version of it that is known.
class Patch {
 public:
  /// `role` is for a RoleBasedGroup, and otherwise empty.
  Patch(std::shared_ptr<const ObjectReader> reader, TargetId id, const Store::Entry& known, std::string role,
        Replicas count);

  bool is_needless() const { return count_in(known_) == count_; }
  const WatchSpec& spec() const { return reader_->spec(); }
  const TargetId& id() const { return id_; }
  const std::string& version() const { return version_; }
  ApiRequest request() const;
  /// Fails if the reply does not have the count, as when an admission webhook has put another.
  Result<void> check(std::string_view reply) const;

  ApiRequest reread() const;
  /// Takes in the reply to that. False if the object has changed in a way that bears on the decision.
  Result<bool> rebase(std::string_view reply);

 private:
  std::string path() const;
  std::optional<Replicas> count_in(const Object& object) const;

  std::shared_ptr<const ObjectReader> reader_;
  TargetId id_;
  Object known_;
  std::string version_;
  std::string role_;
  Replicas count_;
};

}  // namespace trimtab::kube
