#pragma once

#include <cstdlib>
#include <functional>
#include <initializer_list>
#include <string>

namespace trimtab::net {

/// Gives a variable's value, which is empty if it is unset.
using Environment = std::function<std::string(const char* name)>;

inline std::string process_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// `given` if there is one, or else the first of the variables that is set.
inline std::string or_variable(std::string given, const Environment& environment,
                               std::initializer_list<const char*> names) {
  for (const char* name : names) {
    given = given.empty() ? environment(name) : given;
  }
  return given;
}

}  // namespace trimtab::net
