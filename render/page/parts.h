#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/chart.h"
#include "render/columns.h"
#include "render/notices.h"
#include "render/page/target_index.h"

/// The HTML that the daemon's pages share. Each address is relative, so they work behind any path prefix.
namespace trimtab::render {

/// web/page.js keeps such parts current.
std::string live(std::string_view html);

/// The heading, which leads back to the list, and the notices. `subject` may be empty.
std::string page_top(std::string_view subject, const std::vector<Notice>& notices);

/// Of its page, for an attribute.
std::string address_of(const rules::Decision& decision);
std::string link_to(const rules::Decision& decision);

/// `cut by budget`
std::string state_words(ListedState state);
/// Of those states that the counts and the breaker do not show.
std::string state_badges(ListedStates states);
std::string breaker_badge(breaker::State state);

/// A table of decisions has these columns after its first.
Row decisions_heading(std::string first);
Row decision_row(std::string first, const Mark& mark, std::string_view more_badges = "");

}  // namespace trimtab::render
