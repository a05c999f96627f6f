#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "render/notices.h"
#include "render/page/target_index.h"

namespace trimtab::render {

struct Listing {
  TargetFilter filter;
  /// From 1.
  std::size_t page = 1;
};

/// `index` is that of the snapshot.
std::string list_page(const rules::Snapshot& snapshot, const TargetIndex& index, const Listing& listing,
                      const std::vector<Notice>& notices);

}  // namespace trimtab::render
