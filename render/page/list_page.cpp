#include "render/page/list_page.h"

#include <algorithm>
#include <ranges>
#include <span>

#include <fmt/core.h>

#include "core/text.h"
#include "render/assets.h"
#include "render/html.h"
#include "render/page/parts.h"

namespace trimtab::render {
namespace {

constexpr std::size_t rows_on_a_page = 100;
/// The search finds the others.
constexpr std::size_t most_namespaces_offered = 2000;

std::string option(std::string_view value, std::string_view text, bool is_selected) {
  return fmt::format(R"(<option value="{}"{}>{}</option>)", escape(value), is_selected ? " selected" : "",
                     escape(text));
}

std::string namespace_options(const TargetIndex& index, const std::string& chosen) {
  const auto offered =
      std::span(index.namespaces()).first(std::min(index.namespaces().size(), most_namespaces_offered));
  std::string html = option("", "all", chosen.empty());
  if (!chosen.empty() && !std::ranges::binary_search(offered, std::string_view(chosen))) {
    html += option(chosen, chosen, true);
  }
  for (const std::string_view name_space : offered) {
    html += option(name_space, name_space, name_space == chosen);
  }
  return html;
}

std::string state_options(std::optional<ListedState> chosen) {
  std::string html = option("", "all", !chosen);
  for (std::size_t index = 0; index < enum_count<ListedState>; ++index) {
    const auto state = static_cast<ListedState>(index);
    html += option(name(state), state_words(state), state == chosen);
  }
  return html;
}

std::string filter_form(const TargetIndex& index, const TargetFilter& filter) {
  return fmt::format(R"(<form role="search"><label>Search<input type="search" name="search" value="{}" )"
                     R"(placeholder="A name, label, reason or fault"></label>)"
                     R"(<label>Namespace<select name="namespace">{}</select></label>)"
                     R"(<label>State<select name="state">{}</select></label></form>)"
                     "\n",
                     escape(filter.search), namespace_options(index, filter.name_space),
                     state_options(filter.state));
}

std::string count_line(const rules::Snapshot& snapshot, const TargetFilter& filter,
                       const std::vector<TargetIndex::Entry>& found) {
  const bool is_filtered = !trim(filter.search).empty() || !filter.name_space.empty() || filter.state;
  return fmt::format("<p>{}{}{}, {} unhealthy</p>", is_filtered ? fmt::format("{} of ", found.size()) : "",
                     count_of(snapshot.decisions.size(), "target"),
                     snapshot.pools.empty() ? "" : " and " + count_of(snapshot.pools.size(), "pool"),
                     std::ranges::count_if(found, [](const TargetIndex::Entry& entry) {
                       return entry.states.has(ListedState::unhealthy);
                     }));
}

std::string pager(const TargetFilter& filter, std::size_t page, std::size_t pages) {
  const auto link = [&](std::size_t to, std::string_view text) {
    return to < 1 || to > pages
               ? ""
               : fmt::format(R"(<a href="?search={}&amp;namespace={}&amp;state={}&amp;page={}">{}</a>)",
                             percent_encode(filter.search), percent_encode(filter.name_space),
                             filter.state ? name(*filter.state) : "", to, text);
  };
  return pages < 2 ? ""
                   : fmt::format("<nav aria-label=\"Pages\">{} Page {} of {} {}</nav>\n",
                                 link(page - 1, "Previous"), page, pages, link(page + 1, "Next"));
}

}  // namespace

std::string list_page(const rules::Snapshot& snapshot, const TargetIndex& index, const Listing& listing,
                      const std::vector<Notice>& notices) {
  const std::vector<TargetIndex::Entry> found = index.select(listing.filter);
  const std::size_t pages = std::max<std::size_t>((found.size() + rows_on_a_page - 1) / rows_on_a_page, 1);
  const std::size_t page = std::clamp<std::size_t>(listing.page, 1, pages);
  std::vector<Row> rows{decisions_heading("Target")};
  for (std::size_t row = (page - 1) * rows_on_a_page; row < std::min(found.size(), page * rows_on_a_page);
       ++row) {
    const auto& [decision, states] = found[row];
    rows.push_back(decision_row(link_to(*decision) + (decision->is_pool() ? " (pool)" : ""),
                                Mark::of(*decision), state_badges(states)));
  }
  return html_document("Trimtab",
                       page_top("", notices) + filter_form(index, listing.filter) +
                           live(count_line(snapshot, listing.filter, found) +
                                html_table(rows, "decisions stacked") + pager(listing.filter, page, pages)),
                       script(assets::page_script));
}

}  // namespace trimtab::render
