#include "render/page.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "core/text.h"
#include "render/assets.h"
#include "render/explanation.h"
#include "render/html.h"
#include "render/words.h"

namespace trimtab::render {
namespace {

using rules::Decision;

constexpr std::size_t rows_on_a_page = 100;
constexpr std::size_t most_words = 16;
constexpr std::string_view home = R"(<a href="?">Trimtab</a>)";

/// The worst first.
enum class Health : std::uint8_t { tripped, unknown, suspect, degraded, at_maximum, sound };

Health health_of(const Decision& decision) {
  if (is_tripped(decision.breaker) || (decision.write && decision.write->in_trouble())) {
    return Health::tripped;
  }
  if (!decision.counts) {
    return Health::unknown;
  }
  if (decision.breaker != breaker::State::closed) {
    return Health::suspect;
  }
  bool degraded = !decision.annotation_problems().empty() || decision.unobtainable() > 0;
  decision.for_each_reading(
      [&](const rules::Reading& reading) { degraded = degraded || reading.is_fault(); });
  if (degraded) {
    return Health::degraded;
  }
  return decision.reason() == rules::Reason::max_replicas && decision.bounds.max > 0 ? Health::at_maximum
                                                                                     : Health::sound;
}

std::vector<std::string> label_pairs(const Decision& decision) {
  std::vector<std::string> pairs;
  for (const auto& [label, value] : decision.policy->labels) {
    pairs.push_back(fmt::format("{}={}", label, value));
  }
  return pairs;
}

bool matches(const Decision& decision, const std::vector<std::string_view>& words) {
  const std::string text = lower_case(fmt::format(
      "{} {} {} {} {} {}", decision.target.path(),
      decision.pool() != nullptr ? decision.pool()->target.name : "", join(label_pairs(decision), " "),
      name(decision.breaker), name(decision.reason()), join(names(decision.faults()), " ")));
  return std::ranges::all_of(words,
                             [&](std::string_view word) { return text.find(word) != std::string::npos; });
}

std::vector<std::pair<Health, const Decision*>> select(const rules::Snapshot& snapshot,
                                                       std::string_view search) {
  const std::string lowered = lower_case(search);
  std::vector<std::string_view> words = split(lowered, ' ');
  std::erase(words, "");
  words.resize(std::min(words.size(), most_words));
  std::vector<std::pair<Health, const Decision*>> found;
  for (const auto* decisions : {&snapshot.pools, &snapshot.decisions}) {
    for (const auto& decision : *decisions) {
      if (words.empty() || matches(*decision, words)) {
        found.emplace_back(health_of(*decision), decision.get());
      }
    }
  }
  std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first; });
  return found;
}

Row with_state(std::string first, const Mark& mark) {
  return {std::move(first), mark.counts ? std::to_string(mark.counts->current) : "-",
          mark.counts ? std::to_string(mark.counts->desired) : "-",
          fmt::format(R"(<span class="state {0}">{0}</span>)", name(mark.breaker)), escape(mark.sentence)};
}

std::string pager(const Listing& listing, std::size_t page, std::size_t pages) {
  const auto link = [&](std::size_t to, std::string_view text) {
    return to < 1 || to > pages ? ""
                                : fmt::format(R"(<a href="?search={}&amp;page={}">{}</a>)",
                                              percent_encode(listing.search), to, text);
  };
  return pages < 2 ? ""
                   : fmt::format("<nav>{} Page {} of {} {}</nav>\n", link(page - 1, "Previous"), page, pages,
                                 link(page + 1, "Next"));
}

/// web/page.js keeps the parts of the class `live` current.
std::string live(std::string_view html) {
  return fmt::format("<section class=\"live\">{}</section>\n", html);
}

std::string banner(std::string_view notice) {
  return live(fmt::format(R"(<p class="notice" role="status">{}</p>)", escape(notice)));
}

std::string changes_chart(const std::vector<Mark>& marks, Duration interval) {
  Track demand;
  Track current;
  Track desired;
  for (const Mark& mark : marks) {
    demand.add(mark.time, mark.demand);
    if (mark.counts) {
      current.add(mark.time, mark.counts->current);
      desired.add(mark.time, mark.counts->desired);
    }
  }
  return chart_html({marks.front().time,
                     marks.back().time + interval,
                     {{"demand at the last change", demand}, {"current", current}, {"desired", desired}},
                     marks});
}

}  // namespace

std::string list_page(const rules::Snapshot& snapshot, const Listing& listing, std::string_view notice) {
  const auto found = select(snapshot, listing.search);
  const std::size_t pages = std::max<std::size_t>((found.size() + rows_on_a_page - 1) / rows_on_a_page, 1);
  const std::size_t page = std::clamp<std::size_t>(listing.page, 1, pages);
  std::vector<Row> rows{{"Target", "Current", "Desired", "Breaker", "Why"}};
  for (std::size_t index = (page - 1) * rows_on_a_page; index < std::min(found.size(), page * rows_on_a_page);
       ++index) {
    const Decision& decision = *found[index].second;
    const TargetId& target = decision.target;
    rows.push_back(with_state(
        fmt::format(R"(<a href="?namespace={}&amp;{}={}">{}</a>{})", percent_encode(target.name_space),
                    decision.is_pool() ? "pool" : "name", percent_encode(target.name), escape(target.path()),
                    decision.is_pool() ? " (pool)" : ""),
        Mark::of(decision)));
  }
  const std::string count = fmt::format(
      "<p>{}{}, {} unhealthy</p>", trim(listing.search).empty() ? "" : fmt::format("{} of ", found.size()),
      count_of(snapshot.decisions.size(), "target") +
          (snapshot.pools.empty() ? "" : " and " + count_of(snapshot.pools.size(), "pool")),
      std::ranges::count_if(found, [](const auto& entry) { return entry.first != Health::sound; }));
  const std::string form =
      fmt::format(R"(<form><input type="search" name="search" value="{}" aria-label="Search" autofocus )"
                  R"(placeholder="Search names, labels, breaker states, reasons and faults"></form>)",
                  escape(listing.search));
  return html_document("Trimtab",
                       fmt::format("<h1>{}</h1>\n", home) + banner(notice) + form +
                           live(count + html_table(rows, "decisions") + pager(listing, page, pages)),
                       script(assets::page_script));
}

std::string target_page(const Decision& decision, std::vector<Mark> changes, std::string_view notice) {
  std::vector<Row> rows{{"Time", "Current", "Desired", "Breaker", "Why"}};
  for (const Mark& mark : std::views::reverse(changes)) {
    rows.push_back(with_state(format_rfc3339(mark.time), mark));
  }
  const bool steady = changes.empty();
  // The log can be ahead of the snapshot, and the wall clock can have been set back.
  changes.push_back(Mark::of(decision));
  std::ranges::stable_sort(changes, {}, &Mark::time);
  const std::string path = decision.target.path();
  return html_document(
      path + " - Trimtab",
      fmt::format("<h1>{} / {}</h1>\n", home, escape(path)) + banner(notice) +
          live(fmt::format("<p>{}</p><pre>{}</pre>", escape(join(label_pairs(decision), ", ")),
                           escape(explanation(decision)))) +
          "<h2>Recent changes</h2>\n" +
          live(steady ? "<p>None is on record.</p>" : changes_chart(changes, decision.policy->interval)) +
          live(steady ? "" : html_table(rows, "decisions")),
      chart_scripts() + script(assets::page_script));
}

std::string missing_page(std::string_view notice) {
  return html_document("Trimtab", fmt::format("<h1>{}</h1>\n", home) + banner(notice),
                       script(assets::page_script));
}

}  // namespace trimtab::render
