#pragma once

#include <optional>

#include "core/access.h"
#include "exporter/board.h"
#include "exporter/front_proxy.h"
#include "net/http_message.h"

namespace trimtab::exporter {

/// The aggregated API `external.metrics.k8s.io`: who is asking, whether they may, and only then the answer.
class ExternalApi {
 public:
  ExternalApi(const Board& board, Authorizer authorizer)
      : board_(board), authorizer_(std::move(authorizer)) {}

  /// Until this has been called, everybody is refused.
  void trust(FrontProxy front_proxy) { front_proxy_ = std::move(front_proxy); }

  void handle(const net::Request& request, net::Responder respond) const;

 private:
  tl::expected<User, net::Response> authenticate(const net::Request& request) const;
  void authorize(const AccessQuestion& question, std::function<net::Response()> answer,
                 net::Responder respond) const;

  const Board& board_;
  Authorizer authorizer_;
  std::optional<FrontProxy> front_proxy_;
};

}  // namespace trimtab::exporter
