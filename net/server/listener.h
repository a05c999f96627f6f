#pragma once

#include <memory>

#include "config/address.h"
#include "core/result.h"

namespace trimtab::net {

/// A listening socket. Copies share it, so a new server can take over from an old one without refusing
/// a single connection.
class Listener {
 public:
  static Result<Listener> open(const config::ListenAddress& address);

  int descriptor() const { return *descriptor_; }
  /// With the port that it really has.
  const config::ListenAddress& address() const { return address_; }

 private:
  Listener(std::shared_ptr<const int> descriptor, config::ListenAddress address);

  std::shared_ptr<const int> descriptor_;
  config::ListenAddress address_;
};

}  // namespace trimtab::net
