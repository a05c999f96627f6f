#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "kube/auth/credentials.h"
#include "kube/auth/plugin.h"

namespace trimtab::kube {

/// Keeps credentials fresh. Files are read again every half minute, and a plugin is run again when what it
/// issued expires.
class Login {
 public:
  using Outcome = Result<std::shared_ptr<const Credentials>>;

  /// `on_ready` hears when `get` is worth calling again.
  Login(net::EventLoop& loop, ClusterSettings settings, std::function<void()> on_ready);

  /// None while a plugin is running.
  std::optional<Outcome> get();
  /// The API server has refused these.
  void reject(const std::shared_ptr<const Credentials>& refused);
  /// The pod's, or the context's.
  std::string name_space();

 private:
  void read_files();
  void take_reply(const Result<std::string>& output);

  net::EventLoop& loop_;
  ClusterSettings settings_;
  std::function<void()> on_ready_;
  Outcome files_;
  Instant read_again_at_ = Instant::min();
  /// The files' credentials, completed by their plugin.
  std::optional<Outcome> issued_;
  Instant issued_at_;
  Instant issue_again_at_;
  std::optional<net::Program> plugin_;
};

}  // namespace trimtab::kube
