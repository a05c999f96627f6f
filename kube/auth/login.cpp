#include "kube/auth/login.h"

#include "core/log.h"
#include "core/text.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;

constexpr Duration file_lifetime = 30s;
constexpr Duration plugin_timeout = 30s;
/// However it fares, a plugin is not run more often than this.
constexpr Duration plugin_rest = 1s;
constexpr Duration expiry_margin = 10s;
constexpr Duration longest_validity = 24h;

}  // namespace

Login::Login(net::EventLoop& loop, ClusterSettings settings, std::function<void()> on_ready)
    : loop_(loop), settings_(std::move(settings)), on_ready_(std::move(on_ready)) {}

std::optional<Login::Outcome> Login::get() {
  read_files();
  if (!files_ || !(*files_)->plugin) {
    return files_;
  }
  if (issued_ && loop_.steady_now() < issue_again_at_) {
    return issued_;
  }
  if (!plugin_) {
    plugin_.emplace(loop_, *(*files_)->plugin, plugin_timeout, std::bind_front(&Login::take_reply, this));
  }
  return std::nullopt;
}

void Login::reject(const std::shared_ptr<const Credentials>& refused) {
  read_again_at_ = Instant::min();
  if (issued_ && *issued_ == refused) {
    issue_again_at_ = std::min(issue_again_at_, issued_at_ + plugin_rest);
  }
}

std::string Login::name_space() {
  read_files();
  return files_ ? (*files_)->name_space : Credentials().name_space;
}

void Login::read_files() {
  if (loop_.steady_now() < read_again_at_) {
    return;
  }
  auto fresh = load_credentials(settings_);
  const bool had_some = files_ && *files_;
  if (fresh) {
    if (had_some && ((*files_)->plugin != fresh->plugin || (*files_)->server != fresh->server ||
                     (*files_)->tls.authority != fresh->tls.authority)) {
      issued_.reset();
      plugin_.reset();
    }
    files_ = std::make_shared<const Credentials>(std::move(*fresh));
  } else if (had_some) {
    log::warn("keeping the old Kubernetes credentials: {}", fresh.error().message);
  } else {
    files_ = forward_error(fresh);
  }
  read_again_at_ = loop_.steady_now() + (files_ ? file_lifetime : plugin_rest);
}

void Login::take_reply(const Result<std::string>& output) {
  plugin_.reset();
  const Moment now = loop_.now();
  Credentials credentials = **files_;
  Duration valid_for{};
  if (auto reply = output.and_then(read_plugin_reply)) {
    credentials.token = std::move(reply->token);
    credentials.tls.certificate = std::move(reply->certificate);
    credentials.tls.key = std::move(reply->key);
    valid_for = reply->expires ? *reply->expires - now.wall - expiry_margin : longest_validity;
    issued_ = std::make_shared<const Credentials>(std::move(credentials));
  } else {
    issued_ = fail("the kubeconfig's plugin {}: {}", quote(credentials.plugin->words.front()),
                   reply.error().message);
  }
  issued_at_ = now.steady;
  issue_again_at_ = now.steady + std::clamp(valid_for, plugin_rest, longest_validity);
  on_ready_();
}

}  // namespace trimtab::kube
