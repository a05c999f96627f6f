#include "replay/rule_test/test_file.h"

#include <algorithm>

#include "config/autoscalers/files.h"
#include "config/document/section.h"
#include "config/document/toml.h"
#include "config/load.h"
#include "core/io/file.h"
#include "core/text.h"
#include "replay/rule_test/notation.h"
#include "replay/selection.h"
#include "replay/trace/period.h"
#include "replay/trace/table_trace.h"
#include "replay/trace/times.h"

namespace trimtab::replay {
namespace {

using config::Section;

/// A Monday, so that a time of day in an explanation is also the time since the start.
constexpr WallTime default_time(std::chrono::sys_days(std::chrono::January / 1 / 2001));

Result<WallTime> parse_start_time(std::string_view text) {
  const auto time = TimeReader(cctz::utc_time_zone()).read(text);
  return time ? Result<WallTime>(*time) : fail("{}", not_a_time(text));
}

/// Each with whether it is a pool. A pool that is chosen stands for its variants.
std::vector<std::pair<TargetId, bool>> subjects_in(const rules::Rules& rules, const Selection& selection) {
  std::vector<std::pair<TargetId, bool>> subjects;
  for (const rules::Rule& rule : rules) {
    if (selection.takes(*rule.name())) {
      subjects.emplace_back(*rule.name(), rule.as<rules::Pool>() != nullptr);
      continue;
    }
    for (const rules::RulePart& part : parts_of(rule)) {
      if (selection.takes(*part.target)) {
        subjects.emplace_back(*part.target, false);
      }
    }
  }
  return subjects;
}

/// Returns whether there is one.
bool read_subject(Section& section, const rules::Rules& all, RuleTest& test) {
  const std::string wanted = section.text("target").value_or("");
  const Selection selection(wanted);
  auto rules = selection.as_single_targets(all);
  if (!rules) {
    section.report("target", rules.error().message);
    return false;
  }
  test.rules = std::move(*rules);
  const auto subjects = subjects_in(test.rules, selection);
  if (subjects.size() != 1) {
    section.report("target",
                   "the configuration has several targets: choose one with `target = \"NAMESPACE/NAME\"`");
    return false;
  }
  std::tie(test.subject, test.is_pool) = subjects.front();
  return true;
}

Column read_column(Section& section, std::string_view key, const Notation& notation) {
  Column column{.by_pod = section.is_array(key)};
  for (const std::string& text : section.texts(key)) {
    if (auto series = parse_series(text, notation)) {
      column.series.push_back(std::move(*series));
    } else {
      section.report(key, fmt::format("`{}`: {}", printable(key), series.error().message));
    }
  }
  return column;
}

void leave_to_model(Section& section, const RuleTest& test, Table& table) {
  if (!table.contains(offered_load)) {
    section.report_missing(
        fmt::format("`series.{}` is required, as the load that the model is given", offered_load));
  }
  for (const std::string& name : columns_given_by(*test.model, test.rules)) {
    if (!table.emplace(name, Column()).second) {
      section.report(name, fmt::format("{} comes from the model, so the test cannot set it", quote(name)));
    }
  }
  for (const std::string_view count : {rules::fact::current, rules::fact::ready}) {
    if (table.contains(count)) {
      section.report(count, fmt::format("{} comes from the model, so the test cannot set it", quote(count)));
    }
  }
}

void read_model(Section& section, RuleTest& test) {
  test.model = read_reacting(section.table("model"));
  if (!offered_query(*test.model).empty()) {
    section.report("model", "`model.offered` is for a replay from Prometheus; a test has `series.offered`");
  }
  if (auto rules = fit_rules(test.rules, *test.model)) {
    test.rules = std::move(*rules);
  } else {
    section.report("model", rules.error().message);
  }
}

Table read_table(Section section, const RuleTest& test, Notation notation) {
  const rules::Rules& rules = test.rules;
  std::set<std::string> known;
  for (const rules::Rule& rule : rules) {
    known.merge(column_names(rule));
  }
  if (const auto* only = rules.size() == 1 ? rules.front().as<rules::NamedTarget>() : nullptr) {
    std::erase_if(known, [&](const std::string& name) {
      return name.starts_with(lower_case(only->id.name) + '.') &&
             known.contains(name.substr(only->id.name.size() + 1));
    });
  }
  Table table;
  for (const std::string_view key : section.keys()) {
    const std::string name = lower_case(key);
    notation.words = name == rules::fact::state || name.ends_with(".state");
    if (section.is_unset(key)) {
      continue;
    }
    if (!known.contains(name)) {
      section.report(key, fmt::format("the target reads no series {}; it reads {}", quote(key),
                                      join(std::vector(known.begin(), known.end()), ", ")));
    } else if (!table.emplace(name, read_column(section, key, notation)).second) {
      section.report(key, fmt::format("{} is given twice, since case does not count", quote(key)));
    }
  }
  if (test.model) {
    leave_to_model(section, test, table);
  }
  for (const rules::Rule& rule : rules) {
    for (const std::string& signal : signals_without_data(table, rule)) {
      section.report_missing(fmt::format("`series.{}` is required", signal));
    }
  }
  return table;
}

bool has_variant(const RuleTest& test, std::string_view name) {
  const auto rule = std::ranges::find(test.rules, rules::RuleId::of_pool(test.subject), &rules::Rule::id);
  return test.is_pool &&
         std::ranges::any_of(rule->as<rules::Pool>()->variants,
                             [&](const rules::Variant& variant) { return variant.target.name == name; });
}

std::map<std::string, Replicas> read_variants(Section section, const RuleTest* test) {
  std::map<std::string, Replicas> counts;
  for (const std::string_view name : section.keys()) {
    if (test != nullptr && !has_variant(*test, name)) {
      section.report(name, fmt::format("{} has no variant {}", test->subject.path(), quote(name)));
    } else if (const auto count = section.integer(name, 0, most_replicas)) {
      counts.emplace(name, *count);
    }
  }
  return counts;
}

/// `test` is null if it has no subject.
Expectation read_expectation(Section& section, Duration interval, const RuleTest* test) {
  section.require({"at"});
  const Duration latest = Period::most_cycles * interval;
  Expectation expected{.place = section.place(),
                       .from = section.duration("at", {}, latest).value_or(Duration::zero()),
                       .current = section.integer("current", 0, most_replicas),
                       .desired = section.integer("desired", 0, most_replicas),
                       .recommended = section.integer("recommended", 0, most_replicas),
                       .breaker = section.choice<breaker::State>("breaker"),
                       .reason = section.choice<rules::Reason>("reason")};
  expected.variants = read_variants(section.table("variants"), test);
  expected.until = section.duration("until", expected.from, latest).value_or(expected.from);
  if (const auto faults = section.choices("faults", enum_names<FaultKind>)) {
    expected.faults.emplace();
    for (const std::size_t fault : *faults) {
      expected.faults->set(fault);
    }
  }
  if (std::ranges::all_of(section.keys(), [&](std::string_view key) {
        return key == "at" || key == "until" || (key == "variants" && section.table(key).keys().empty()) ||
               section.is_unset(key);
      })) {
    section.report_missing(
        "this expects nothing: add `desired`, `current`, `recommended`, `breaker`, `reason` or `faults`");
  }
  section.finish();
  return expected;
}

RuleTest read_case(Section& section, const config::Settings& settings) {
  section.require({"name"});
  RuleTest test{.name = section.text("name").value_or(""),
                .time = section.parsed("time", parse_start_time).value_or(default_time),
                .settings = {section.integer("start", 0, most_replicas),
                             section.duration("startup").value_or(Duration::zero())}};
  const Duration step =
      section.duration("interval", Duration(1), std::chrono::days(365)).value_or(settings.interval);
  Section series = section.table("series");
  const bool has_subject = read_subject(section, settings.rules, test);
  if (section.has("model") && has_subject) {
    read_model(section, test);
  }
  if (has_subject) {
    test.table = read_table(series, test, {test.time, step});
  }
  if (test.settings.start && test.table.contains(rules::fact::current)) {
    section.report("start", "`start` contradicts `series.current`, whose first value is the start");
  }
  for (Section& expectation : section.tables("expect")) {
    test.expectations.push_back(
        read_expectation(expectation, settings.interval, has_subject ? &test : nullptr));
  }
  if (test.expectations.empty()) {
    section.report_missing("a case needs at least one `expect`");
  }
  section.finish();
  return test;
}

std::vector<RuleTest> read_cases(Section root, config::Problems& problems) {
  root.require({"config"});
  std::vector<Section> sections = root.tables("case");
  if (sections.empty()) {
    root.report_missing("a test file needs at least one [[case]]");
  }
  const std::vector<std::filesystem::path> paths = root.paths("config");
  root.finish();
  const config::Loaded settings =
      !paths.empty() ? config::load_with_autoscalers(paths) : tl::unexpected(config::Problems());
  if (!settings) {
    problems.insert(settings.error().begin(), settings.error().end());
    return {};
  }
  std::vector<RuleTest> tests;
  tests.reserve(sections.size());
  for (Section& section : sections) {
    tests.push_back(read_case(section, *settings));
  }
  return tests;
}

}  // namespace

tl::expected<std::vector<RuleTest>, config::Problems> load_tests(const std::filesystem::path& path) {
  const auto document =
      read_file(path)
          .map_error([](const Error& error) { return config::Problem{.message = error.message}; })
          .and_then([&](std::string&& text) { return config::parse_toml({path.string(), std::move(text)}); });
  if (!document) {
    return tl::unexpected(config::Problems{document.error()});
  }
  config::Problems problems;
  std::vector<RuleTest> tests =
      read_cases(Section({&*document, 1}, config::Place(path.string()), problems), problems);
  if (!problems.empty()) {
    return tl::unexpected(std::move(problems));
  }
  return tests;
}

}  // namespace trimtab::replay
