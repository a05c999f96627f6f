#pragma once

#include <string_view>

/// Files that the build embeds: see render/CMakeLists.txt.
namespace trimtab::render::assets {

extern const std::string_view style;
extern const std::string_view chart_script;
extern const std::string_view page_script;
extern const std::string_view dygraphs_script;
extern const std::string_view dygraphs_style;
extern const std::string_view dygraphs_licence;

}  // namespace trimtab::render::assets
