#include "daemon/external_service.h"

#include "core/io/file.h"
#include "core/io/log.h"

namespace trimtab::daemon {
namespace {

constexpr const char* authentication_namespace = "kube-system";
constexpr const char* authentication_name = "extension-apiserver-authentication";

std::string identity_stamp(const config::ExternalMetrics& settings) {
  return file_stamp(settings.cert_file) + file_stamp(settings.key_file);
}

}  // namespace

Result<ExternalService::Parts> ExternalService::prepare(const config::ExternalMetrics& settings,
                                                        net::Listener listener) {
  std::string stamp = identity_stamp(settings);
  auto identity = net::ServerIdentity::load(settings.cert_file, settings.key_file);
  if (!identity) {
    return forward_error(identity);
  }
  return kube::load_credentials(settings.cluster).map([&](const kube::Credentials& /*readable*/) {
    return Parts{settings, std::move(listener), std::move(*identity), std::move(stamp)};
  });
}

ExternalService::ExternalService(Parts parts, const exporter::SnapshotStore& snapshots,
                                 exporter::ProcessMetrics& metrics)
    : settings_(std::move(parts.settings)),
      metrics_(metrics),
      cluster_(loop_, settings_.cluster),
      reviewer_(cluster_),
      api_(snapshots, std::bind_front(&kube::AccessReviewer::review, &reviewer_)),
      authentication_(loop_, cluster_, authentication_namespace, authentication_name,
                      std::bind_front(&ExternalService::take_authentication, this)),
      server_(loop_, std::move(parts.listener), std::bind_front(&ExternalService::handle, this),
              std::move(parts.identity)),
      identity_watch_(
          loop_, [this] { return identity_stamp(settings_); }, std::move(parts.identity_stamp),
          [this] { reload_identity(); }),
      thread_(loop_) {}

void ExternalService::handle(const net::Request& request, net::Responder respond) {
  api_.handle(request, [this, respond = std::move(respond)](net::Response response) {
    metrics_.record_external_request(response.status);
    respond(std::move(response));
  });
}

void ExternalService::take_authentication(const Labels& data) {
  if (auto front_proxy = exporter::FrontProxy::from_config_map(data)) {
    api_.trust(std::move(*front_proxy));
    log::info("trusting the front proxy of {}/{}", authentication_namespace, authentication_name);
  } else {
    log::error("ignoring {}/{}: {}", authentication_namespace, authentication_name,
               front_proxy.error().message);
  }
}

void ExternalService::reload_identity() {
  if (const auto identity = net::ServerIdentity::load(settings_.cert_file, settings_.key_file)) {
    server_.set_identity(*identity);
    log::info("reloaded the certificate {}", settings_.cert_file.string());
  } else {
    log::error("keeping the old certificate: {}", identity.error().message);
  }
}

}  // namespace trimtab::daemon
