#include "query/access.h"

#include <utility>

#include "core/file.h"
#include "core/log.h"
#include "core/text.h"
#include "net/tls.h"

namespace trimtab::query {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds look_period(1);

/// Leaves `text` alone if there is no path.
Result<void> read_into(const fs::path& path, Result<std::string> (*clean)(std::string_view),
                       std::string& text) {
  if (path.empty()) {
    return {};
  }
  return read_file(path).and_then([&](const std::string& bytes) {
    return clean(to_utf8(bytes))
        .map([&](std::string&& cleaned) { text = std::move(cleaned); })
        .map_error(
            [&](const Error& error) { return Error{fmt::format("{}: {}", path.string(), error.message)}; });
  });
}

Result<std::string> clean_line(std::string_view text) {
  text = trim(text);
  if (text.empty() || text.find_first_of(std::string_view("\0\r\n", 3)) != std::string_view::npos) {
    return fail("it is empty, or is more than one line");
  }
  return std::string(text);
}

Result<std::string> clean_pem(std::string_view text) {
  if (text.find("-----BEGIN ") == std::string_view::npos ||
      text.find("-----END ") == std::string_view::npos) {
    return fail("it is not in PEM format");
  }
  return std::string(text);
}

Result<std::string> clean_certificates(std::string_view text) {
  return net::ClientAuthority::parse(text).map([&](const auto& /*readable*/) { return std::string(text); });
}

Result<void> check_pair(const ClientTls& files, const net::ClientTls& texts) {
  if (files.key_file.empty()) {
    return {};
  }
  return net::check_key_pair(texts.certificate, texts.key).map_error([&](const Error& error) {
    return Error{fmt::format("{}: not the unencrypted key of {}: {}", files.key_file.string(),
                             files.cert_file.string(), error.message)};
  });
}

/// Differs whenever one of the files has changed.
std::string access_stamp(const Prometheus& source) {
  const BasicAuth basic = source.basic_auth.value_or(BasicAuth{});
  std::string stamp;
  for (const fs::path* path : {&source.bearer_token_file, &basic.username_file, &basic.password_file,
                               &source.tls.ca_file, &source.tls.cert_file, &source.tls.key_file}) {
    stamp += path->empty() ? "" : file_stamp(*path);
  }
  return stamp;
}

}  // namespace

Result<net::ClientRequest> read_access(const Prometheus& source) {
  const BasicAuth basic = source.basic_auth.value_or(BasicAuth{});
  net::ClientTls tls{.verify_server = source.tls.verify, .server_name = source.tls.server_name};
  std::string token;
  std::string username = basic.username;
  std::string password;
  return read_into(source.bearer_token_file, net::clean_token, token)
      .and_then([&] { return read_into(basic.username_file, clean_line, username); })
      .and_then([&] { return read_into(basic.password_file, clean_line, password); })
      .and_then([&] { return read_into(source.tls.ca_file, clean_certificates, tls.authority); })
      .and_then([&] { return read_into(source.tls.cert_file, clean_certificates, tls.certificate); })
      .and_then([&] { return read_into(source.tls.key_file, clean_pem, tls.key); })
      .and_then([&] { return check_pair(source.tls, tls); })
      .map([&] {
        net::ClientRequest request{.headers = source.headers,

                                   .compression = source.compression,
                                   .tls = std::make_shared<const net::ClientTls>(std::move(tls))};
        request.headers.emplace_back("Accept: application/json");
        if (!token.empty()) {
          request.headers.push_back("Authorization: Bearer " + token);
        } else if (source.basic_auth) {
          request.basic_auth = {username, password};
        }
        return request;
      });
}

AccessSource::Provider access_provider(Prometheus source) {
  auto renew = [source = std::move(source), stamp = std::string()](
                   const AccessSource::Shared& old, const AccessSource::Deliver& deliver) mutable {
    const std::string old_stamp = std::exchange(stamp, access_stamp(source));
    if (old && stamp == old_stamp) {
      deliver(net::Grant<net::ClientRequest>{old, look_period});
    } else if (auto fresh = read_access(source)) {
      deliver(net::Grant<net::ClientRequest>{std::make_shared<const net::ClientRequest>(std::move(*fresh)),
                                             look_period});
    } else {
      deliver(tl::unexpected(net::RenewalError{fresh.error(), look_period}));
    }
    return nullptr;
  };
  const auto warn = [](const Error& error) {
    log::warn("keeping the old credentials for Prometheus: {}", error.message);
  };
  return {std::move(renew), warn};
}

}  // namespace trimtab::query
