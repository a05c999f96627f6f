#include "net/credentials/sigv4.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include <boost/algorithm/string/trim_all.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include "core/text.h"
#include "net/url.h"

namespace trimtab::net {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string in_hex(const Digest& digest) {
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string hex_hash(std::string_view text) {
  Digest digest{};
  EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
  return in_hex(digest);
}

Digest keyed_hash(const auto& key, std::string_view text) {
  Digest digest{};
  const std::vector<unsigned char> bytes(text.begin(), text.end());
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), bytes.data(), bytes.size(), digest.data(),
       nullptr);
  return digest;
}

/// What is already encoded is encoded once more, as all of AWS but S3 expects.
std::string canonical_path(std::string_view path) {
  std::vector<std::string> segments;
  for (const std::string_view segment : split(path, '/')) {
    if (!segment.empty()) {
      segments.push_back(percent_encode(segment));
    }
  }
  return '/' + join(segments, "/") + (path.ends_with('/') && !segments.empty() ? "/" : "");
}

std::string canonical_query(std::string_view query) {
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const auto& [name, value] : query_parameters(query)) {
    parameters.emplace_back(percent_encode(name), percent_encode(value));
  }
  std::ranges::sort(parameters);
  std::string text;
  for (const auto& [name, value] : parameters) {
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", name, value);
  }
  return text;
}

std::map<std::string, std::string> canonical_headers(const std::vector<std::string>& headers) {
  std::map<std::string, std::string> values;
  for (const std::string& header : headers) {
    const std::size_t colon = header.find(':');
    const auto [entry, is_first] = values.try_emplace(lower_case(header.substr(0, colon)));
    entry->second += (is_first ? "" : ",") + boost::algorithm::trim_fill_copy(header.substr(colon + 1), " ");
  }
  return values;
}

/// `20260102T030405Z`
std::string compact_time(WallTime time) {
  std::string text = format_rfc3339(time);
  std::erase_if(text, [](char letter) { return letter == '-' || letter == ':'; });
  return text;
}

}  // namespace

void sign_for_aws(ClientRequest& request, const AwsKeys& keys, std::string_view service, WallTime now) {
  const UrlParts url = split_url(request.url);
  const std::string time = compact_time(now);
  add_headers(request, {"Host: " + url.authority(), "X-Amz-Date: " + time});
  if (!keys.session_token.empty()) {
    request.headers.push_back("X-Amz-Security-Token: " + keys.session_token);
  }
  std::string lines;
  std::vector<std::string> names;
  for (const auto& [name, value] : canonical_headers(request.headers)) {
    lines += fmt::format("{}:{}\n", name, value);
    names.push_back(name);
  }
  const std::string signed_headers = join(names, ";");
  const std::string canonical =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}", request.method_in_effect(), canonical_path(url.path),
                  canonical_query(url.query), lines, signed_headers, hex_hash(request.body.value_or("")));

  const std::string day = time.substr(0, time.find('T'));
  const std::string scope = fmt::format("{}/{}/{}/aws4_request", day, keys.region, service);
  const Digest key =
      keyed_hash(keyed_hash(keyed_hash(keyed_hash("AWS4" + keys.secret_key, day), keys.region), service),
                 "aws4_request");
  const Digest signature =
      keyed_hash(key, fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", time, scope, hex_hash(canonical)));
  request.headers.push_back(
      fmt::format("Authorization: AWS4-HMAC-SHA256 Credential={}/{}, SignedHeaders={}, Signature={}",
                  keys.access_key, scope, signed_headers, in_hex(signature)));
}

}  // namespace trimtab::net
