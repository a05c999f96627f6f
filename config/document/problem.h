#pragma once

#include <compare>
#include <set>
#include <string>

#include "config/document/place.h"

namespace trimtab::config {

struct Problem {
  Place place;
  std::string message;

  /// `place: message`
  std::string text() const;
  auto operator<=>(const Problem&) const = default;
};

/// In the order of the files, and each once: a mistake in `[defaults]` is met again with every target.
using Problems = std::set<Problem>;

}  // namespace trimtab::config
