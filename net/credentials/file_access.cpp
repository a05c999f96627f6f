#include "net/credentials/file_access.h"

#include <utility>

#include "core/io/file.h"
#include "net/credentials/secret_files.h"

namespace trimtab::net {
namespace {

/// Differs whenever one of the files has changed.
std::string access_stamp(const Access& access) {
  std::vector<std::filesystem::path> paths{access.tls.ca_file, access.tls.cert_file, access.tls.key_file};
  if (const auto* token = std::get_if<BearerTokenFile>(&access.authentication)) {
    paths.push_back(token->path);
  } else if (const auto* basic = std::get_if<BasicAuth>(&access.authentication)) {
    paths.insert(paths.end(), {basic->username_file, basic->password_file});
  }
  std::string stamp;
  for (const std::filesystem::path& path : paths) {
    stamp += path.empty() ? "" : file_stamp(path);
  }
  return stamp;
}

Result<void> add_secrets(const Authentication& authentication, ClientRequest& request) {
  if (const auto* file = std::get_if<BearerTokenFile>(&authentication)) {
    return read_token_file(file->path).map([&](const std::string& token) {
      request.headers.push_back("Authorization: Bearer " + token);
    });
  }
  if (const auto* basic = std::get_if<BasicAuth>(&authentication)) {
    const auto username =
        basic->username_file.empty() ? basic->username : read_line_file(basic->username_file);
    const auto password = read_line_file(basic->password_file);
    if (!username || !password) {
      return forward_error(username ? password : username);
    }
    request.basic_auth = {*username, *password};
  }
  return {};
}

Result<void> add_proxy(const Access& access, const Environment& environment, ClientRequest& request) {
  const auto* given = std::get_if<Proxy>(&access.proxy);
  return (given != nullptr ? *given : proxy_of(environment)).map([&](const Proxy& proxy) {
    request.proxy = std::make_shared<const Proxy>(proxy);
  });
}

}  // namespace

Result<ClientRequest> read_common(const Access& access, const Environment& environment) {
  ClientRequest request{.headers = access.headers};
  return add_secrets(access.authentication, request)
      .and_then([&] { return add_proxy(access, environment, request); })
      .and_then([&] { return read_tls_files(access.tls); })
      .map([&](const std::shared_ptr<const ClientTls>& tls) {
        request.tls = tls;
        return std::move(request);
      });
}

CommonSource::Renew common_renewal(Access access, Environment environment) {
  return [access = std::move(access), environment = std::move(environment), stamp = std::string()](
             const CommonSource::Shared& old, const CommonSource::Deliver& deliver) mutable {
    const std::string old_stamp = std::exchange(stamp, access_stamp(access));
    if (old && stamp == old_stamp) {
      deliver(Grant<ClientRequest>{old, file_look_period});
    } else if (auto fresh = read_common(access, environment)) {
      deliver(
          Grant<ClientRequest>{std::make_shared<const ClientRequest>(std::move(*fresh)), file_look_period});
    } else {
      deliver(tl::unexpected(RenewalError{fresh.error(), file_look_period}));
    }
    return nullptr;
  };
}

}  // namespace trimtab::net
