#include "replay/rule_test/notation.h"

#include <algorithm>
#include <optional>

#include "core/number.h"
#include "core/text.h"

namespace trimtab::replay {
namespace {

constexpr std::int64_t most_values = 10'000'000;

/// Takes a number off the front, with any plus sign.
std::optional<double> take_signed(std::string_view& text) {
  std::string_view rest = text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  const auto value = take_number<double>(rest);
  text = value ? rest : text;
  return value;
}

/// Takes `x20` off the end.
std::optional<std::int64_t> take_count(std::string_view& text) {
  const std::size_t mark = text.find_last_not_of("0123456789");
  if (mark == std::string_view::npos || mark == 0 || mark + 1 == text.size() || text[mark] != 'x') {
    return std::nullopt;
  }
  const std::int64_t count = parse_number<std::int64_t>(text.substr(mark + 1)).value_or(most_values);
  text = text.substr(0, mark);
  return std::min(count, most_values);
}

std::optional<Series::Run> parse_term(std::string_view text, bool words) {
  const auto count = take_count(text);
  if (text == "_") {
    return Series::Run{.repeats = count.value_or(1) - 1};
  }
  Series::Run run{.repeats = count.value_or(0)};
  for (const FaultKind kind : {FaultKind::unreachable, FaultKind::query_error, FaultKind::partial}) {
    if (text == name(kind)) {
      run.first = kind;
      return run;
    }
  }
  if (text == "stale") {
    return run;
  }
  if (words) {
    run.first = std::string(text);
    return run;
  }
  const auto first = take_signed(text);
  const bool grows = count && (text.starts_with('+') || text.starts_with('-'));
  const auto increment = grows ? take_signed(text) : 0;
  if (!first || !increment || !text.empty()) {
    return std::nullopt;
  }
  run.first = *first;
  run.increment = *increment;
  return run;
}

}  // namespace

Result<Series> parse_series(std::string_view text, const Notation& notation) {
  Series series{.step = notation.step};
  std::int64_t values = 0;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const std::string_view term = text.substr(0, text.find_first_of(" \t\r\n"));
    text.remove_prefix(term.size());
    auto run = parse_term(term, notation.words);
    if (!run) {
      return fail("{} is not a term such as 100, 100x20, 100+10x20, NaN, _x3 or unreachable", quote(term));
    }
    run->from = notation.first + (values * notation.step);
    values += run->repeats + 1;
    if (values >= most_values) {
      return fail("a series must have fewer than {} values", most_values);
    }
    if (run->repeats >= 0) {
      series.runs.push_back(std::move(*run));
    }
  }
  if (series.runs.empty()) {
    return fail("the series has no values");
  }
  return series;
}

}  // namespace trimtab::replay
