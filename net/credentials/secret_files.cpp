#include "net/credentials/secret_files.h"

#include "core/io/file.h"
#include "core/text.h"
#include "net/tls.h"

namespace trimtab::net {
namespace {

using Cleaner = Result<std::string> (*)(std::string_view);

Result<std::string> read_cleaned(const std::filesystem::path& path, Cleaner clean) {
  return read_file(path).and_then([&](const std::string& bytes) {
    return clean(to_utf8(bytes)).map_error([&](const Error& error) {
      return Error{fmt::format("{}: {}", path.string(), error.message)};
    });
  });
}

/// Leaves `text` alone if there is no path.
Result<void> read_into(const std::filesystem::path& path, Cleaner clean, std::string& text) {
  if (path.empty()) {
    return {};
  }
  return read_cleaned(path, clean).map([&](std::string&& cleaned) { text = std::move(cleaned); });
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
  return ClientAuthority::parse(text).map([&](const auto& /*readable*/) { return std::string(text); });
}

Result<void> check_pair(const TlsFiles& files, const ClientTls& texts) {
  if (files.key_file.empty()) {
    return {};
  }
  return check_key_pair(texts.certificate, texts.key).map_error([&](const Error& error) {
    return Error{fmt::format("{}: not the unencrypted key of {}: {}", files.key_file.string(),
                             files.cert_file.string(), error.message)};
  });
}

}  // namespace

Result<std::string> read_token_file(const std::filesystem::path& path) {
  return read_cleaned(path, clean_token);
}

Result<std::string> read_line_file(const std::filesystem::path& path) {
  return read_cleaned(path, clean_line);
}

Result<std::shared_ptr<const ClientTls>> read_tls_files(const TlsFiles& files) {
  ClientTls tls{.verify_server = files.verify, .server_name = files.server_name};
  return read_into(files.ca_file, clean_certificates, tls.authority)
      .and_then([&] { return read_into(files.cert_file, clean_certificates, tls.certificate); })
      .and_then([&] { return read_into(files.key_file, clean_pem, tls.key); })
      .and_then([&] { return check_pair(files, tls); })
      .map([&] { return std::make_shared<const ClientTls>(std::move(tls)); });
}

}  // namespace trimtab::net
