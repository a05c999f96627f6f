#include "render/chart.h"

#include <algorithm>
#include <cmath>

#include <boost/json/serialize.hpp>
#include <boost/json/string.hpp>
#include <fmt/format.h>

#include "core/text.h"
#include "render/assets.h"
#include "render/html.h"
#include "render/words.h"

namespace trimtab::render {
namespace {

constexpr std::size_t longest_sentence = 500;

/// Without `<`, it cannot end the element that holds it.
std::string json_string(std::string_view text) {
  std::string result;
  for (const char letter : boost::json::serialize(boost::json::string_view(text))) {
    result += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return result;
}

/// Appends `[a,b]`, with each element written by `write`.
void append_array(std::string& json, const auto& elements, const auto& write) {
  json += '[';
  for (const auto& element : elements) {
    json += &element == elements.data() ? "" : ",";
    write(element);
  }
  json += ']';
}

std::string json_value(std::optional<double> value) {
  if (!value || std::abs(*value) >= 1e300) {
    return "null";
  }
  return std::abs(*value) < 1 ? fmt::format("{:.3g}", *value)
                              : fmt::to_string(std::round(*value * 100) / 100);
}

// Boost.JSON would build a tree of a month's points, and write each with 17 digits.
std::string chart_json(const Chart& chart) {
  std::string json = fmt::format(R"({{"title":{},"from":{},"to":{},"lines":)", json_string(chart.title),
                                 chart.from.time_since_epoch().count(), chart.to.time_since_epoch().count());
  const auto write_offset = [&](WallTime time) { json += std::to_string((time - chart.from).count()); };
  const auto write_time = [&](const auto& entry) { write_offset(entry.time); };
  append_array(json, chart.lines, [&](const Chart::Line& line) {
    json += fmt::format(R"({{"name":{},"look":"{}","times":)", json_string(line.name), name(line.look));
    append_array(json, line.track->points(), write_time);
    json += R"(,"values":)";
    append_array(json, line.track->points(),
                 [&](const Track::Point& point) { json += json_value(point.value); });
    json += '}';
  });
  json += R"(,"shortfalls":{"starts":)";
  append_array(json, chart.shortfalls, [&](const auto& shortfall) { write_offset(shortfall.first); });
  json += R"(,"ends":)";
  append_array(json, chart.shortfalls, [&](const auto& shortfall) { write_offset(shortfall.second); });
  json += R"(},"marks":{"times":)";
  append_array(json, chart.marks, write_time);
  json += R"(,"breakers":)";
  append_array(json, chart.marks,
               [&](const Mark& mark) { json += std::to_string(static_cast<int>(mark.breaker)); });
  json += R"(,"sentences":)";
  append_array(json, chart.is_minor ? std::span<const Mark>() : chart.marks,
               [&](const Mark& mark) { json += json_string(mark.sentence); });
  return json + "}}";
}

}  // namespace

void Track::add(WallTime time, std::optional<double> value) {
  if (points_.empty() ? value.has_value() : points_.back().value != value) {
    points_.push_back({time, value});
  }
}

namespace {

std::optional<rules::Counts> whole_units(const rules::Decision& decision) {
  const auto whole = [&](Replicas count) {
    return static_cast<Replicas>(std::ceil(decision.policy->in_units(count)));
  };
  const auto& counts = decision.counts;
  return counts ? std::optional(rules::Counts{whole(counts->current), whole(counts->desired),
                                              whole(counts->recommended)})
                : std::nullopt;
}

}  // namespace

Mark Mark::of(const rules::Decision& decision) {
  return {decision.time.wall, whole_units(decision), decision.breaker,
          decision.reason(),  decision.faults(),     printable(render::sentence(decision), longest_sentence)};
}

bool Mark::stands_for(const rules::Decision& decision) const {
  const auto key = [](const std::optional<rules::Counts>& of) {
    return of ? std::pair(of->current, of->desired) : std::pair(-1, -1);
  };
  return key(counts) == key(whole_units(decision)) && breaker == decision.breaker &&
         reason == decision.reason() && faults == decision.faults();
}

std::string chart_html(const Chart& chart) {
  return fmt::format(R"(<figure{}><script type="application/json">{}</script></figure>)"
                     "\n",
                     chart.is_minor ? R"( class="minor")" : "", chart_json(chart));
}

std::string chart_scripts() {
  return fmt::format(
             "<footer><details><summary>Charts by "
             "dygraphs</summary><pre>{}</pre></details></footer>\n<style>{}</style>\n",
             escape(assets::dygraphs_licence), assets::dygraphs_style) +
         script(assets::dygraphs_script) + script(assets::chart_script);
}

}  // namespace trimtab::render
