#include "replay/score/episodes.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"
#include "render/html.h"
#include "replay/score/summary.h"

namespace trimtab::replay {
namespace {

constexpr std::size_t most_episodes_listed = 5;

std::string zoom_button(const Episode& episode) {
  return fmt::format(R"(<button data-from="{}" data-to="{}" title="Zoom the chart to it">{}</button>)",
                     episode.start.time_since_epoch().count(),
                     (episode.start + episode.length).time_since_epoch().count(),
                     format_exact_time(episode.start));
}

}  // namespace

std::string worst_episodes_html(std::vector<Episode> episodes) {
  if (episodes.empty()) {
    return "";
  }
  double unserved = 0;
  for (const Episode& episode : episodes) {
    unserved += episode.unserved;
  }
  const std::size_t count = episodes.size();
  std::ranges::stable_sort(episodes, std::greater(), &Episode::unserved);
  episodes.resize(std::min(count, most_episodes_listed));
  std::vector<render::Row> rows{{"Began", "Lasted", "Unserved at its worst", "Share of all unserved demand"}};
  for (const Episode& episode : episodes) {
    rows.push_back({zoom_button(episode), format_duration(episode.length),
                    render::escape(percent(episode.deepest)),
                    render::escape(percent(episode.unserved / unserved))});
  }
  return fmt::format("<h3>{}{} with unserved demand</h3>\n{}",
                     count > episodes.size() ? fmt::format("The worst {} of ", episodes.size()) : "",
                     count_of(count, "episode"), render::html_table(rows, "episodes stacked"));
}

}  // namespace trimtab::replay
