#include "config/import/adapter.h"

#include <algorithm>
#include <stdexcept>

#include <boost/regex.hpp>

#include "core/text.h"

namespace trimtab::config {
namespace {

/// A pattern that is wrong or too costly matches nothing.
std::optional<boost::smatch> search(const std::string& text, const std::string& pattern) {
  try {
    boost::smatch found;
    return boost::regex_search(text, found, boost::regex(pattern)) ? std::optional(found) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

/// Empty if there is no match.
std::string first_group(const std::string& text, const std::string& pattern) {
  const auto found = search(text, pattern);
  return found ? found->str(1) : "";
}

/// For patterns of our own.
std::string replace_all(const std::string& text, const char* pattern, const std::string& literal) {
  return boost::regex_replace(text, boost::regex(pattern), literal, boost::regex_constants::format_literal);
}

std::string singular(const std::string& resource) {
  const std::string lower = lower_case(resource);
  if (lower.ends_with("sses")) {
    return lower.substr(0, lower.size() - 2);
  }
  return lower.ends_with('s') && !lower.ends_with("ss") ? lower.substr(0, lower.size() - 1) : lower;
}

constexpr const char* group_reference = R"(\$\{?\d\}?)";

}  // namespace

AdapterRule::AdapterRule(Api api) : api_(api), series_pattern_(".*") {}

AdapterRule::AdapterRule(const Fields& written, Api api, Draft& noted)
    : api_(api), label_template_(written["resources"]["template"].text()) {
  const std::string selector = written["seriesQuery"].text();
  series_ = first_group(selector, R"re((?|\A([\w:]+)|__name__\s*=\s*["']([\w:]+)))re");
  if (series_.empty()) {
    const std::string pattern = first_group(selector, R"re(__name__\s*=~\s*["']([^"']*))re");
    series_pattern_ = pattern.empty() ? ".*" : replace_all(pattern, R"(\\\\)", R"(\)");
  }
  for (const Fields& filter : written["seriesFilters"].items()) {
    filters_.emplace_back(filter.first_of({"is", "isNot"}).text(), filter["is"].exists());
  }
  if (const std::string matches = written["name"]["matches"].text(); !matches.empty()) {
    matches_ = matches;
  }
  as_ = written["name"]["as"].text();
  const Fields overrides = written["resources"]["overrides"];
  for (const std::string& label : overrides.keys()) {
    labels_.emplace(singular(overrides[label]["resource"].text()), label);
    overrides[label].pass_over();
  }
  is_namespaced_ = written["resources"]["namespaced"].flag().value_or(true);
  if (const std::string query = written["metricsQuery"].text(); !query.empty()) {
    query_ = query;
  }
  written.finish(noted);
}

bool AdapterRule::selects(const std::string& series) const {
  const bool is_named = series_.empty()
                            ? search(series, fmt::format(R"(\A(?:{})\z)", series_pattern_)).has_value()
                            : series == series_;
  return is_named && std::ranges::all_of(filters_, [&](const auto& filter) {
           return search(series, filter.first).has_value() == filter.second;
         });
}

std::optional<std::string> AdapterRule::rename(const std::string& series) const {
  const auto found = search(series, matches_);
  if (!found) {
    return std::nullopt;
  }
  return as_.empty() ? found->str(found->size() > 1 ? 1 : 0) : found->format(as_);
}

// It only has to work for one group among plain text, since the caller checks the result.
std::string AdapterRule::undo_rename(const std::string& metric) const {
  const std::string kept =
      as_.empty() ? metric
                  : first_group(metric, fmt::format(R"(\A{}\z)", replace_all(as_, group_reference, "(.*)")));
  return replace_all(replace_all(matches_, R"(\([^()]*\))", kept), R"([$^])", "");
}

std::optional<std::string> AdapterRule::series_for(const std::string& metric) const {
  for (const std::string& series : {series_, metric, undo_rename(metric)}) {
    if (!series.empty() && selects(series) && rename(series) == metric) {
      return series;
    }
  }
  return std::nullopt;
}

std::size_t AdapterRule::specificity() const {
  if (names_its_series()) {
    return SIZE_MAX;
  }
  // Any name at all fits a rule that only strips something from it.
  const std::size_t added = replace_all(as_, group_reference, "").size();
  return added > 0 || matches_ == ".*" ? added + 1 : 0;
}

std::string AdapterRule::label_for(const std::string& resource) const {
  if (resource == "namespace" && !is_namespaced_) {
    return "";
  }
  if (const auto found = labels_.find(singular(resource)); found != labels_.end()) {
    return found->second;
  }
  return replace_all(replace_all(label_template_, R"(<<\s*\.Resource\s*>>)", singular(resource)),
                     R"(<<\s*\.Group\s*>>)", "");
}

Result<std::string> AdapterRule::query(const std::string& series, const std::string& matchers,
                                       const std::string& group_by) const {
  std::string text = replace_all(query_, R"(<<\s*\.Series\s*>>)", series);
  text = replace_all(text, R"(<<\s*\.GroupBy\s*>>)", group_by);
  text = replace_all(text,
                     matchers.empty() ? R"(<<\s*\.LabelMatchers\s*>>\s*,?)" : R"(<<\s*\.LabelMatchers\s*>>)",
                     matchers);
  if (text.find("<<") != std::string::npos) {
    return fail("its `metricsQuery` has more in it than Series, LabelMatchers and GroupBy");
  }
  return text;
}

Result<Draft> AdapterRule::as_record() const {
  const std::optional<std::string> name = series_.empty() ? std::nullopt : rename(series_);
  if (!name) {
    return fail("it names no single series");
  }
  // The adapter selects before it aggregates, and an HPA selects among a record's series, so those keep their
  // labels.
  AdapterRule whole = *this;
  whole.query_ = replace_all(query_, R"(\bby\s*\(\s*<<\s*\.GroupBy\s*>>\s*\))", "without ()");
  const std::string label = label_for("namespace");
  return whole.query(series_, "", label.empty() ? "namespace" : label).map([&](const std::string& query) {
    Draft record;
    record.set("name", *name);
    const bool renames_label = !label.empty() && label != "namespace";
    record.set("query",
               renames_label
                   ? fmt::format(R"re(label_replace({}, "namespace", "$1", "{}", "(.*)"))re", query, label)
                   : query);
    record.note(
        "An HPA adds up this record's series that match its selector. Check that they have the selector's "
        "labels and `namespace`; otherwise set the record's `namespace`.");
    if (api_ == Api::custom) {
      record.note("This was a custom metric. An HPA has to ask for it as an External one.");
    }
    return record;
  });
}

}  // namespace trimtab::config
