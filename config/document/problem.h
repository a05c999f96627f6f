#pragma once

#include <compare>
#include <cstddef>
#include <set>
#include <string>

namespace trimtab::config {

struct Place {
  std::string file;
  /// From 1; 0 if the problem is with no particular line.
  std::size_t line = 0;
  std::size_t column = 0;

  auto operator<=>(const Place&) const = default;
};

struct Problem {
  Place place;
  std::string message;

  /// `file:line:column: message`
  std::string text() const;
  auto operator<=>(const Problem&) const = default;
};

/// In the order of the files, and each once: a mistake in `[defaults]` is met again with every target.
using Problems = std::set<Problem>;

}  // namespace trimtab::config
