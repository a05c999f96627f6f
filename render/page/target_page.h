#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/chart.h"
#include "render/notices.h"
#include "render/page/timeline.h"

namespace trimtab::render {

struct TargetView {
  const rules::Decision& decision;
  /// Oldest first.
  const std::vector<Mark>& changes;
  const SourceStates& sources;
  /// Of the charts, which the page asks for once it has loaded.
  Span span;
};

std::string target_page(const TargetView& view, const std::vector<Notice>& notices);

/// For a target that is not there.
std::string missing_page(std::string_view message, const std::vector<Notice>& notices);

}  // namespace trimtab::render
