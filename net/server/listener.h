#pragma once

#include <memory>

#include "core/result.h"
#include "net/address.h"

namespace trimtab::net {

/// A listening socket. Copies share it, so a new server can take over from an old one without refusing
/// a single connection.
class Listener {
 public:
  static Result<Listener> open(const ListenAddress& address);

  int descriptor() const { return *descriptor_; }
  /// With the port that it really has.
  const ListenAddress& address() const { return address_; }

 private:
  Listener(std::shared_ptr<const int> descriptor, ListenAddress address);

  std::shared_ptr<const int> descriptor_;
  ListenAddress address_;
};

}  // namespace trimtab::net
