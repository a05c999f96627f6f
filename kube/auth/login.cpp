#include "kube/auth/login.h"

#include "core/io/log.h"
#include "core/text.h"
#include "kube/auth/plugin.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using Source = Login::Source;

constexpr Duration file_lifetime = 30s;
constexpr Duration plugin_timeout = 30s;
/// However it fares, a plugin is not run more often than this.
constexpr Duration plugin_rest = 1s;
constexpr Duration expiry_margin = 10s;
constexpr Duration longest_validity = 24h;

Source::Renewal read_files(const ClusterSettings& settings, bool has_old) {
  auto fresh = load_credentials(settings);
  if (!fresh) {
    return tl::unexpected(net::RenewalError{fresh.error(), has_old ? file_lifetime : plugin_rest});
  }
  return net::Grant<Credentials>{std::make_shared<const Credentials>(std::move(*fresh)), file_lifetime};
}

Source::Provider file_provider(ClusterSettings settings) {
  return {
      .renew =
          [settings = std::move(settings)](const Source::Shared& old, const Source::Deliver& deliver) {
            deliver(read_files(settings, old != nullptr));
            return nullptr;
          },
      .on_keeping_old =
          [](const Error& error) { log::warn("keeping the old Kubernetes credentials: {}", error.message); }};
}

Source::Renewal complete(Credentials credentials, const Result<std::string>& output, WallTime now) {
  auto reply = output.and_then(read_plugin_reply);
  if (!reply) {
    const std::string message = fmt::format("the kubeconfig's plugin {}: {}",
                                            quote(credentials.plugin->words.front()), reply.error().message);
    return tl::unexpected(net::RenewalError{{message}, plugin_rest});
  }
  credentials.token = std::move(reply->token);
  credentials.tls.certificate = std::move(reply->certificate);
  credentials.tls.key = std::move(reply->key);
  const Duration lasts = reply->expires ? *reply->expires - now - expiry_margin : longest_validity;
  const Duration valid_for = std::clamp(lasts, plugin_rest, longest_validity);
  return net::Grant<Credentials>{std::make_shared<const Credentials>(std::move(credentials)), valid_for,
                                 valid_for};
}

bool is_same_login(const Credentials& one, const Credentials& other) {
  return one.plugin == other.plugin && one.server == other.server && one.tls == other.tls &&
         one.proxy == other.proxy;
}

}  // namespace

Login::Login(net::EventLoop& loop, ClusterSettings settings)
    : loop_(loop),
      files_(loop, file_provider(std::move(settings))),
      issued_(loop, {.renew = [this](const Source::Shared& /*old*/,
                                     const Source::Deliver& deliver) { return run_plugin(deliver); },
                     .rest = plugin_rest}) {}

net::CredentialWait Login::get(Duration patience, Source::Callback on_done) {
  const Source::Outcome files = files_.current();
  if (!files || !(*files)->plugin) {
    on_done(files);
    return nullptr;
  }
  if (const auto old = std::exchange(incomplete_, *files);
      old && old != *files && !is_same_login(*old, **files)) {
    issued_.start_over();
  }
  return issued_.get(patience, std::move(on_done));
}

void Login::reject(const Source::Shared& refused) {
  files_.reject(files_.current().value_or(nullptr));
  issued_.reject(refused);
}

std::string Login::name_space() {
  const Source::Outcome files = files_.current();
  return files ? (*files)->name_space : Credentials().name_space;
}

Source::Work Login::run_plugin(const Source::Deliver& deliver) {
  return std::make_shared<net::Program>(loop_, *incomplete_->plugin, plugin_timeout,
                                        [this, deliver](const Result<std::string>& output) {
                                          deliver(complete(*incomplete_, output, loop_.wall_now()));
                                        });
}

}  // namespace trimtab::kube
