#include "net/credentials/token_reply.h"

#include <algorithm>

#include <boost/json/serialize.hpp>
#include <pugixml.hpp>

#include "core/json_text.h"
#include "core/number.h"
#include "core/text.h"

namespace trimtab::net {
namespace {

/// A token that states no lifetime is replaced at the latest when it is refused.
constexpr double assumed_seconds = 3600;
constexpr double longest_seconds = 24 * 3600;

tl::unexpected<Error> refusal(const ClientResponse& response, std::string_view code,
                              std::string_view explanation) {
  // Azure goes on with a trace and a time, by which one cause would read differently each time.
  explanation = trim(explanation.substr(0, std::min(explanation.find('\n'), explanation.find("Trace ID:"))));
  return fail("HTTP {}{}{}{}{}", response.status, code.empty() ? "" : ": ", code,
              explanation.empty() ? "" : ": ", explanation);
}

/// The agents on a node explain themselves in plain text.
std::string_view plain_explanation(const ClientResponse& response) {
  return response.content_type.starts_with("text/plain") ? std::string_view(response.body) : "";
}

/// Azure's older endpoint gives it as a string.
Result<Duration> stated_lifetime(const boost::json::value& expires_in) {
  const std::string text =
      expires_in.is_string() ? std::string(expires_in.get_string()) : boost::json::serialize(expires_in);
  const std::optional<double> seconds = expires_in.is_null() ? 0 : parse_number<double>(text);
  if (!seconds || !(*seconds >= 0)) {
    return fail("the reply's `expires_in` is not a number of seconds");
  }
  // As for Go's clients, 0 says that it does not expire.
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double>(*seconds == 0 ? assumed_seconds : std::min(*seconds, longest_seconds)));
}

Result<Issued> temporary_keys(const AwsKeys& given, std::string_view expiration) {
  const auto access_key = clean_token(given.access_key);
  const auto secret_key = clean_token(given.secret_key);
  const auto session_token = clean_token(given.session_token);
  const auto expires = parse_rfc3339(trim(expiration));
  if (!access_key || !secret_key || !session_token || !expires) {
    return fail("the reply lacks an access key, a secret key, a session token or their expiration");
  }
  return Issued{AwsKeys{*access_key, *secret_key, *session_token, given.region}, expires};
}

}  // namespace

Result<Issued> read_oauth_reply(const ClientResponse& response, WallTime asked) {
  const boost::json::value reply = json_or_null(response.body);
  if (const std::string code = json_text(reply, "error"); response.status / 100 != 2 || !code.empty()) {
    return refusal(response, code,
                   reply.is_object() ? json_text(reply, "error_description") : plain_explanation(response));
  }
  const auto token = clean_token(json_text(reply, "access_token"));
  if (!token) {
    return fail("the reply is not JSON with an `access_token` of one word");
  }
  return stated_lifetime(json_member(reply, "expires_in")).map([&](Duration lifetime) {
    return Issued{Bearer{*token}, asked + lifetime};
  });
}

Result<Issued> read_sts_reply(const ClientResponse& response, const std::string& region) {
  pugi::xml_document document;
  document.load_buffer(response.body.data(), response.body.size());
  const pugi::xml_node root = document.document_element();
  if (response.status != 200) {
    const pugi::xml_node error = root.child("Error");
    return refusal(response, error.child_value("Code"), error.child_value("Message"));
  }
  const pugi::xml_node keys =
      root.find_child([](pugi::xml_node result) { return !result.child("Credentials").empty(); })
          .child("Credentials");
  return temporary_keys({keys.child_value("AccessKeyId"), keys.child_value("SecretAccessKey"),
                         keys.child_value("SessionToken"), region},
                        keys.child_value("Expiration"));
}

Result<Issued> read_container_reply(const ClientResponse& response, const std::string& region) {
  const boost::json::value reply = json_or_null(response.body);
  if (response.status != 200) {
    return refusal(response, json_text(reply, "code"),
                   reply.is_object() ? json_text(reply, "message") : plain_explanation(response));
  }
  return temporary_keys({json_text(reply, "AccessKeyId"), json_text(reply, "SecretAccessKey"),
                         json_text(reply, "Token"), region},
                        json_text(reply, "Expiration"));
}

TokenCall oauth_call(ClientRequest request, std::vector<std::string> secrets, WallTime now) {
  request.headers.emplace_back("Accept: application/json");
  return {std::move(request), std::move(secrets), [now](const ClientResponse& response) -> Result<IssueStep> {
            return read_oauth_reply(response, now);
          }};
}

}  // namespace trimtab::net
