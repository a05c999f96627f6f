#include "kube/auth/kubeconfig.h"

#include <yaml-cpp/yaml.h>

#include "core/io/file.h"
#include "core/labels.h"
#include "core/text.h"
#include "kube/auth/plugin.h"
#include "net/url.h"

namespace trimtab::kube {
namespace {

namespace fs = std::filesystem;

std::string text_at(const YAML::Node& map, const std::string& key) {
  const YAML::Node value = map[key];
  return value && value.IsScalar() ? value.Scalar() : "";
}

/// In the list `KINDs`, the `KIND` member of the entry of that name.
Result<YAML::Node> find_named(const YAML::Node& root, const std::string& kind, const std::string& name) {
  for (const auto& entry : root[kind + "s"]) {
    if (text_at(entry, "name") == name) {
      const YAML::Node body = entry[kind];
      return body && body.IsMap() ? body : YAML::Node(YAML::NodeType::Map);
    }
  }
  return fail("there is no {} named {}", kind, quote(name));
}

/// Ignoring one of these would mean another server or another identity than kubectl uses.
Result<void> refuse_keys(const YAML::Node& map, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (const YAML::Node value = map[key]; value && (value.size() > 0 || !text_at(map, key).empty())) {
      return fail("line {}: `{}` is not supported", value.Mark().line + 1, key);
    }
  }
  return {};
}

/// From `KEY-data`, or from the file that `KEY` names.
Result<void> read_pem(const YAML::Node& map, const std::string& key, const fs::path& folder,
                      std::string& pem) {
  if (const std::string data = text_at(map, key + "-data"); !data.empty()) {
    const std::vector<unsigned char> bytes = YAML::DecodeBase64(data);
    pem.assign(bytes.begin(), bytes.end());
  } else if (const std::string file = text_at(map, key); !file.empty()) {
    auto content = read_file(folder / file);
    if (!content) {
      return forward_error(content);
    }
    pem = std::move(*content);
  } else {
    return {};
  }
  if (pem.find("-----BEGIN ") == std::string::npos) {
    return fail("`{}` is not in PEM format", key);
  }
  return {};
}

Result<void> read_proxy(const YAML::Node& cluster, net::Proxy& proxy) {
  if (const std::string text = text_at(cluster, "proxy-url"); !text.empty()) {
    const auto url = net::parse_proxy_url(text, net::UserInUrl::allowed);
    if (!url) {
      return fail("`proxy-url`: {}", url.error().message);
    }
    proxy = net::proxy_at(*url);
  }
  return {};
}

Result<void> read_cluster(const YAML::Node& cluster, const fs::path& folder, Credentials& credentials) {
  auto server = net::parse_base_url(text_at(cluster, "server"));
  if (!server) {
    return fail("`server`: {}", server.error().message);
  }
  credentials.server = std::move(*server);
  credentials.tls.verify_server = !cluster["insecure-skip-tls-verify"].as<bool>(false);
  credentials.tls.server_name = text_at(cluster, "tls-server-name");
  if (const std::string& name = credentials.tls.server_name;
      !name.empty() && !is_dns_subdomain(lower_case(name))) {
    return fail("`tls-server-name`: {} is not a host's name", quote(name));
  }
  return read_proxy(cluster, credentials.proxy).and_then([&] {
    return read_pem(cluster, "certificate-authority", folder, credentials.tls.authority);
  });
}

Result<void> read_token(const YAML::Node& user, const fs::path& folder, std::string& token) {
  const std::string file = text_at(user, "tokenFile");
  const std::string inline_token = text_at(user, "token");
  if (file.empty() && inline_token.empty()) {
    return {};
  }
  auto cleaned =
      file.empty() ? net::clean_token(inline_token) : read_file(folder / file).and_then(net::clean_token);
  if (!cleaned) {
    return forward_error(cleaned);
  }
  token = std::move(*cleaned);
  return {};
}

Result<void> read_plugin(const YAML::Node& exec, const fs::path& folder, Credentials& credentials) {
  // As for kubectl, credentials that are given outright win.
  if (!exec || exec.IsNull() || !credentials.token.empty() || !credentials.tls.certificate.empty()) {
    return {};
  }
  const std::string program = text_at(exec, "command");
  const std::string api_version = text_at(exec, "apiVersion");
  if (program.empty() || api_version.empty()) {
    return fail("line {}: `exec` needs `command` and `apiVersion`", exec.Mark().line + 1);
  }
  if (text_at(exec, "interactiveMode") == "Always") {
    return fail("line {}: `exec` needs a terminal, and a daemon has none", exec.Mark().line + 1);
  }
  net::Command command{{program.find('/') == std::string::npos ? program : (folder / program).string()}};
  for (const auto& argument : exec["args"]) {
    command.words.push_back(argument.as<std::string>());
  }
  for (const auto& variable : exec["env"]) {
    command.environment.push_back(text_at(variable, "name") + '=' + text_at(variable, "value"));
  }
  command.environment.push_back(
      "KUBERNETES_EXEC_INFO=" +
      plugin_request(api_version, exec["provideClusterInfo"].as<bool>(false) ? &credentials : nullptr));
  credentials.plugin = std::move(command);
  return {};
}

Result<void> read_user(const YAML::Node& user, const fs::path& folder, Credentials& credentials) {
  return refuse_keys(user, {"auth-provider", "username", "as"})
      .and_then([&] { return read_pem(user, "client-certificate", folder, credentials.tls.certificate); })
      .and_then([&] { return read_pem(user, "client-key", folder, credentials.tls.key); })
      .and_then([&] { return read_token(user, folder, credentials.token); })
      .and_then([&] { return read_plugin(user["exec"], folder, credentials); });
}

Result<Credentials> read_current_context(const YAML::Node& root, const fs::path& folder) {
  const std::string name = root.IsMap() ? text_at(root, "current-context") : "";
  if (name.empty()) {
    return fail("there is no `current-context`");
  }
  const auto context = find_named(root, "context", name);
  if (!context) {
    return forward_error(context);
  }
  Credentials credentials;
  if (std::string name_space = text_at(*context, "namespace"); is_dns_label(name_space)) {
    credentials.name_space = std::move(name_space);
  }
  return find_named(root, "cluster", text_at(*context, "cluster"))
      .and_then([&](const YAML::Node& cluster) { return read_cluster(cluster, folder, credentials); })
      .and_then([&] { return find_named(root, "user", text_at(*context, "user")); })
      .and_then([&](const YAML::Node& user) { return read_user(user, folder, credentials); })
      .map([&] { return std::move(credentials); });
}

}  // namespace

Result<Credentials> load_kubeconfig(const fs::path& path) {
  const auto content = read_file(path);
  if (!content) {
    return forward_error(content);
  }
  try {
    return read_current_context(YAML::Load(*content), path.parent_path()).map_error([&](const Error& error) {
      return Error{fmt::format("{}: {}", path.string(), error.message)};
    });
  } catch (const YAML::ParserException& error) {
    return fail("{}:{}:{}: {}", path.string(), error.mark.line + 1, error.mark.column + 1, error.msg);
  } catch (const YAML::Exception&) {
    return fail("{}: not laid out as a kubeconfig", path.string());
  }
}

}  // namespace trimtab::kube
