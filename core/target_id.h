#pragma once

#include <compare>
#include <string>

namespace trimtab {

struct TargetId {
  std::string name_space;
  std::string name;

  std::string path() const { return name_space + '/' + name; }
  auto operator<=>(const TargetId&) const = default;
};

/// The longest name or namespace, as in Kubernetes.
inline constexpr std::size_t longest_name = 253;

}  // namespace trimtab
