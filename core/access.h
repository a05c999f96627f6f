#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "core/result.h"

namespace trimtab {

struct User {
  std::string name;
  std::string uid;
  std::vector<std::string> groups;
  std::map<std::string, std::vector<std::string>> extra;
};

struct ListResource {
  std::string group;
  std::string version;
  std::string name_space;
  std::string resource;
};

struct GetPath {
  std::string path;
};

/// May this user do this, by the cluster's rules?
struct AccessQuestion {
  User user;
  std::variant<ListResource, GetPath> action;
};

using AccessCallback = std::function<void(const Result<bool>& allowed)>;
using Authorizer = std::function<void(const AccessQuestion&, AccessCallback)>;

}  // namespace trimtab
