#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace trimtab::config {

/// What a key takes, as the getter that reads it says.
struct KeyType {
  enum class Kind : std::uint8_t { flag, text, duration, integer, number, range, choice, choices };

  Kind kind;
  std::optional<double> lowest;
  std::optional<double> highest;
  bool excludes_lowest = false;
  std::vector<std::string> names;
};

/// By dotted path, in which an array of tables is like one table.
using KeyLog = std::map<std::string, KeyType, std::less<>>;

}  // namespace trimtab::config
