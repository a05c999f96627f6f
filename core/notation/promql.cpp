#include "core/notation/promql.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
#include <utility>

#include "core/labels.h"
#include "core/names.h"
#include "core/text.h"

namespace trimtab {
namespace {

constexpr std::string_view quotes = "\"'`";
constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

/// Where the string that opens at `opening` closes, or the size of the text if it does not.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
  const bool is_raw = text[opening] == '`';
  for (std::size_t end = opening + 1; end < text.size(); end += text[end] == '\\' && !is_raw ? 2 : 1) {
    if (text[end] == text[opening]) {
      return end;
    }
  }
  return text.size();
}

Unbalanced unbalanced_at(std::string_view text, std::size_t place, std::string_view what) {
  return {static_cast<std::size_t>(std::ranges::count(text.substr(0, place), '\n')) + 1,
          fmt::format("the {} {}", text[place], what)};
}

/// Calls `visit` with the places of each pair of brackets as it closes, and stops at the first that has no
/// partner.
std::optional<Unbalanced> for_each_pair(std::string_view text, const auto& visit) {
  std::vector<std::size_t> open;
  for (std::size_t place = 0; place < text.size(); ++place) {
    const char letter = text[place];
    if (letter == '#') {
      place = std::min(text.find('\n', place), text.size());
    } else if (quotes.find(letter) != std::string_view::npos) {
      const std::size_t opening = std::exchange(place, closing_quote(text, place));
      if (place == text.size()) {
        return unbalanced_at(text, opening, "is never closed");
      }
    } else if (openers.find(letter) != std::string_view::npos) {
      open.push_back(place);
    } else if (const std::size_t kind = closers.find(letter); kind != std::string_view::npos) {
      if (open.empty()) {
        return unbalanced_at(text, place, "closes nothing");
      }
      if (text[open.back()] != openers[kind]) {
        break;
      }
      visit(open.back(), place);
      open.pop_back();
    }
  }
  return open.empty() ? std::nullopt : std::optional(unbalanced_at(text, open.back(), "is never closed"));
}

/// Where the metric name that ends the text begins.
std::size_t start_of_name(std::string_view text) {
  const auto is_part = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == ':';
  };
  const auto backwards = std::views::reverse(text);
  return static_cast<std::size_t>(std::ranges::find_if_not(backwards, is_part).base() - text.begin());
}

/// Takes a string off the front.
bool skip_string(std::string_view& text) {
  const std::size_t end = !text.empty() && quotes.find(text.front()) != std::string_view::npos
                              ? closing_quote(text, 0)
                              : text.size();
  const bool closed = end < text.size();
  text = closed ? trim(text.substr(end + 1)) : text;
  return closed;
}

/// Takes one `label="value"` or `"a.label"="value"` off the front.
bool skip_matcher(std::string_view& text) {
  if (!skip_string(text)) {
    const std::size_t comparison = std::min(text.find_first_of("=!"), text.size());
    if (!is_prometheus_label_name(trim(text.substr(0, comparison)))) {
      return false;
    }
    text.remove_prefix(comparison);
  }
  const std::size_t opening = std::min(text.find_first_of(quotes), text.size());
  const std::string_view sign = trim(text.substr(0, opening));
  text.remove_prefix(opening);
  return (sign == "=" || sign == "!=" || sign == "=~" || sign == "!~") && skip_string(text);
}

}  // namespace

std::optional<Unbalanced> find_unbalanced(std::string_view promql) {
  return for_each_pair(promql, [](std::size_t /*opening*/, std::size_t /*closing*/) {});
}

std::vector<RangeSelector> range_selectors(std::string_view promql) {
  std::vector<RangeSelector> all;
  std::size_t last_brace = 0;
  for_each_pair(promql, [&](std::size_t opening, std::size_t closing) {
    last_brace = promql[opening] == '{' ? opening : last_brace;
    const std::string_view inside = promql.substr(opening + 1, closing - opening - 1);
    if (const auto range =
            promql[opening] == '[' ? parse_duration(trim(inside.substr(0, inside.find(':')))) : fail("")) {
      const std::string_view before = promql.substr(0, promql.find_last_not_of(" \t\r\n", opening - 1) + 1);
      const std::size_t start = start_of_name(before.ends_with('}') ? promql.substr(0, last_brace) : before);
      all.push_back({inside.find(':') == std::string_view::npos ? before.substr(start) : "", *range});
    }
  });
  return all;
}

Duration longest_range(std::string_view promql) {
  Duration widest{};
  for (const RangeSelector& selector :
       promql.find('[') != std::string_view::npos ? range_selectors(promql) : std::vector<RangeSelector>()) {
    widest = std::max(widest, selector.range);
  }
  return widest;
}

bool can_answer_without_data(std::string_view promql) {
  constexpr std::array<std::string_view, 5> sources{"vector(", "absent(", "absent_over_time(", "scalar(",
                                                    "time()"};
  const auto has = [&](std::string_view part) { return promql.find(part) != std::string_view::npos; };
  return std::ranges::any_of(sources, has) ||
         std::ranges::none_of(promql, [](unsigned char letter) { return std::isalpha(letter) != 0; });
}

Result<std::string> parse_matchers(std::string_view text) {
  text = trim(text);
  if (text.starts_with('{') && text.ends_with('}')) {
    text = trim(text.substr(1, text.size() - 2));
  }
  for (std::string_view rest = text; !rest.empty(); rest = trim(rest.substr(rest.empty() ? 0 : 1))) {
    if (!skip_matcher(rest) || (!rest.empty() && !rest.starts_with(','))) {
      return fail(R"({} is not a list of label matchers, such as 'namespace="llm",model_name="llama"')",
                  quote(text));
    }
  }
  return std::string(text);
}

bool is_quotable_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_:.-/").find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

std::string label_in_promql(std::string_view name) {
  return is_prometheus_label_name(name) ? std::string(name) : fmt::format(R"("{}")", name);
}

std::string series_in_promql(std::string_view name, std::string_view matchers) {
  return start_of_name(name) == 0 && std::isdigit(static_cast<unsigned char>(name.front())) == 0
             ? fmt::format("{}{{{}}}", name, matchers)
             : fmt::format("{{{}}}", join_matchers(fmt::format(R"(__name__="{}")", name), matchers));
}

std::string join_matchers(std::string_view first, std::string_view second) {
  return fmt::format("{}{}{}", first, first.empty() || second.empty() || first.ends_with(',') ? "" : ",",
                     second);
}

std::string equal_matcher(std::string_view label, std::string_view value) {
  return fmt::format("{}={:?}", label, value);
}

std::string target_matchers(const TargetId& target) {
  return equal_matcher(namespace_label, target.name_space) + ',' + equal_matcher(target_label, target.name);
}

}  // namespace trimtab
