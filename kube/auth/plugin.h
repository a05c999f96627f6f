#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/time.h"
#include "kube/auth/credentials.h"

/// What is said to and by a kubeconfig's `exec` plugin.
namespace trimtab::kube {

/// `cluster` is null unless the plugin is to be told of it.
std::string plugin_request(std::string_view api_version, const Credentials* cluster);

struct Issued {
  std::string token;
  std::string certificate;
  std::string key;
  std::optional<WallTime> expires;
};

/// The error has nothing of the text, which holds secrets.
Result<Issued> read_plugin_reply(std::string_view text);

}  // namespace trimtab::kube
