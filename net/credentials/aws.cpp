#include <sstream>

#include <boost/property_tree/ini_parser.hpp>

#include "core/io/file.h"
#include "core/labels.h"
#include "core/text.h"
#include "net/credentials/issuing.h"
#include "net/credentials/secret_files.h"
#include "net/credentials/token_reply.h"
#include "net/url.h"

namespace trimtab::net {
namespace {

/// The variables that are AWS's, and the region that they are read for.
struct AwsContext {
  Environment environment;
  std::string region;
};

Result<IssueStep> lasting_keys(const Result<std::string>& access_key, const Result<std::string>& secret_key,
                               std::string_view session_token, const AwsContext& aws) {
  const auto token = trim(session_token).empty() ? std::string() : clean_token(session_token);
  for (const auto* part : {&access_key, &secret_key, &token}) {
    if (!*part) {
      return forward_error(*part);
    }
  }
  return Issued{AwsKeys{*access_key, *secret_key, *token, aws.region}};
}

Result<std::string> word_in(std::string_view place, std::string_view text) {
  return clean_token(text).map_error([&](const Error& /*cause*/) {
    return Error{fmt::format("{} is missing, or is more than one word", place)};
  });
}

Result<IssueStep> keys_of_profile(const std::string& profile, const AwsContext& aws) {
  const std::string named = aws.environment("AWS_SHARED_CREDENTIALS_FILE");
  const std::string path = named.empty() ? aws.environment("HOME") + "/.aws/credentials" : named;
  const auto content = read_file(path);
  if (!content) {
    return forward_error(content);
  }
  boost::property_tree::ptree profiles;
  try {
    std::istringstream lines(to_utf8(*content));
    boost::property_tree::read_ini(lines, profiles);
  } catch (const boost::property_tree::ini_parser_error& error) {
    return fail("{}:{}: {}", path, error.line(), error.message());
  }
  const auto found = profiles.find(profile);
  if (found == profiles.not_found()) {
    return fail("{}: there is no profile {}", path, quote(profile));
  }
  const auto key = [&](const char* name) {
    return word_in(fmt::format("{}: {} of {}", path, name, quote(profile)), found->second.get(name, ""));
  };
  return lasting_keys(key("aws_access_key_id"), key("aws_secret_access_key"),
                      found->second.get("aws_session_token", ""), aws);
}

Result<TokenCall> sts_call(std::string action, Parameters parameters, const AwsContext& aws) {
  const std::string given = or_variable("", aws.environment, {"AWS_ENDPOINT_URL_STS", "AWS_ENDPOINT_URL"});
  const auto url = parse_url(!given.empty() ? given
                                            : fmt::format("https://sts.{}.amazonaws.com{}/", aws.region,
                                                          aws.region.starts_with("cn-") ? ".cn" : ""));
  if (!url) {
    return fail("AWS_ENDPOINT_URL: {}", url.error().message);
  }
  const std::string session = aws.environment("AWS_ROLE_SESSION_NAME");
  parameters.insert(parameters.begin(), {{"Action", std::move(action)},
                                         {"Version", "2011-06-15"},
                                         {"RoleSessionName", session.empty() ? "trimtab" : session}});
  return TokenCall{.request = form_post(*url, parameters),
                   .read = [region = aws.region](const ClientResponse& response) -> Result<IssueStep> {
                     return read_sts_reply(response, region);
                   }};
}

Result<IssueStep> ask_with_web_identity(const std::string& token_file, const AwsContext& aws) {
  const auto role = word_in("AWS_ROLE_ARN", aws.environment("AWS_ROLE_ARN"));
  const auto token = read_token_file(token_file);
  if (!role || !token) {
    return forward_error(role ? token : role);
  }
  return sts_call("AssumeRoleWithWebIdentity", {{"RoleArn", *role}, {"WebIdentityToken", *token}}, aws)
      .map([&](TokenCall call) -> IssueStep {
        call.secrets = {*token};
        return call;
      });
}

/// Empty outside of Pod Identity and ECS.
std::string container_url(const Environment& environment) {
  const std::string path = environment("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
  return path.empty() ? environment("AWS_CONTAINER_CREDENTIALS_FULL_URI") : "http://169.254.170.2" + path;
}

Result<IssueStep> ask_container_agent(const std::string& given_url, const AwsContext& aws) {
  const auto url = parse_url(given_url);
  if (!url) {
    return fail("AWS_CONTAINER_CREDENTIALS_FULL_URI: {}", url.error().message);
  }
  TokenCall call{.request = {.url = *url},
                 .read = [region = aws.region](const ClientResponse& response) -> Result<IssueStep> {
                   return read_container_reply(response, region);
                 },
                 .is_on_node = true};
  if (const std::string file = aws.environment("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"); !file.empty()) {
    const auto token = read_line_file(file);
    if (!token) {
      return forward_error(token);
    }
    call.request.headers.push_back("Authorization: " + *token);
    call.secrets = {*token};
  }
  return call;
}

/// The first that is set up, in the order of AWS's own clients. A node's instance role is never asked for.
Result<IssueStep> own_identity(const SigV4& settings, const AwsContext& aws) {
  const auto variable = [&](const char* name) { return word_in(name, aws.environment(name)); };
  if (!settings.secret_key_file.empty()) {
    return lasting_keys(read_token_file(settings.access_key_file), read_token_file(settings.secret_key_file),
                        "", aws);
  }
  if (!settings.profile.empty()) {
    return keys_of_profile(settings.profile, aws);
  }
  if (!aws.environment("AWS_ACCESS_KEY_ID").empty()) {
    return lasting_keys(variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY"),
                        aws.environment("AWS_SESSION_TOKEN"), aws);
  }
  if (const std::string file = aws.environment("AWS_WEB_IDENTITY_TOKEN_FILE"); !file.empty()) {
    return ask_with_web_identity(file, aws);
  }
  if (const std::string url = container_url(aws.environment); !url.empty()) {
    return ask_container_agent(url, aws);
  }
  return fail(
      "there are no AWS credentials: give the pod's service account a role by IRSA or Pod Identity, or set "
      "`secret_key_file`, `profile` or AWS_ACCESS_KEY_ID");
}

/// Once `step` has led to keys, they are traded for those of the role.
Result<IssueStep> then_assume_role(IssueStep step, const SigV4& settings, const AwsContext& aws,
                                   WallTime now) {
  if (auto* call = std::get_if<TokenCall>(&step)) {
    call->read = [read = call->read, settings, aws, now](const ClientResponse& response) {
      return read(response).and_then(
          [&](IssueStep next) { return then_assume_role(std::move(next), settings, aws, now); });
    };
    return step;
  }
  Parameters parameters{{"RoleArn", settings.role_arn}};
  if (!settings.external_id.empty()) {
    parameters.emplace_back("ExternalId", settings.external_id);
  }
  const AwsKeys& keys = std::get<AwsKeys>(std::get<Issued>(step).secret);
  return sts_call("AssumeRole", std::move(parameters), aws).map([&](TokenCall call) -> IssueStep {
    sign_for_aws(call.request, keys, "sts", now);
    call.secrets = {keys.secret_key, keys.session_token};
    return call;
  });
}

}  // namespace

Result<IssueStep> first_step(const SigV4& settings, const Environment& environment, WallTime now) {
  const AwsContext aws{environment,
                       or_variable(settings.region, environment, {"AWS_REGION", "AWS_DEFAULT_REGION"})};
  if (!is_dns_label(aws.region)) {
    return fail("set `region`, or AWS_REGION, to a region such as eu-west-1");
  }
  return own_identity(settings, aws).and_then([&](IssueStep step) -> Result<IssueStep> {
    return settings.role_arn.empty() ? step : then_assume_role(std::move(step), settings, aws, now);
  });
}

}  // namespace trimtab::net
