#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "render/chart.h"
#include "rules/snapshot.h"

namespace trimtab::render {

struct Listing {
  /// Words, each of which a target has to have in its name, labels, breaker state, reason or faults.
  std::string search;
  /// From 1.
  std::size_t page = 1;
};

/// The targets, unhealthy first. `notice` is shown above them, unless it is empty.
std::string list_page(const rules::Snapshot& snapshot, const Listing& listing, std::string_view notice);

/// `changes` is oldest first.
std::string target_page(const rules::Decision& decision, std::vector<Mark> changes, std::string_view notice);

/// For a target that is not there.
std::string missing_page(std::string_view notice);

}  // namespace trimtab::render
