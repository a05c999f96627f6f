#pragma once

#include <memory>
#include <string>

#include "kube/auth/credentials.h"
#include "net/credentials/credential_source.h"

namespace trimtab::kube {

/// The client's credentials. Files are read again every half minute, and a plugin is run again when what it
/// issued expires.
class Login {
 public:
  using Source = net::CredentialSource<Credentials>;

  Login(net::EventLoop& loop, ClusterSettings settings);

  /// As `CredentialSource::get`.
  [[nodiscard]] net::CredentialWait get(Duration patience, Source::Callback on_done);
  /// The API server has refused these.
  void reject(const Source::Shared& refused);
  /// The pod's, or the context's.
  std::string name_space();

 private:
  Source::Work run_plugin(const Source::Deliver& deliver);

  net::EventLoop& loop_;
  Source files_;
  /// The last that named a plugin.
  Source::Shared incomplete_;
  /// Those, completed by their plugin.
  Source issued_;
};

}  // namespace trimtab::kube
