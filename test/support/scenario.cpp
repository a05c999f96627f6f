#include "test/support/scenario.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace trimtab::test {
namespace {

std::string rule(std::string_view identity, std::string_view more_keys, std::string_view current) {
  return fmt::format(R"([[target]]
{}
current = "{}"
{}
{}
[[target.signal]]
name = "load"
query = "load"
per_replica = 100
)",
                     identity, current, more_keys.starts_with("max =") ? "" : "max = 50", more_keys);
}

template <typename Item>
void append(std::vector<Item>& all, const std::vector<Item>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

config::Loaded parse_text(const std::string& text) {
  return config::parse(std::array{config::SourceFile{"a.toml", text}}, "a.toml");
}

std::string web_target(std::string_view more_keys) {
  return rule(R"(name = "web")", more_keys, "current");
}

std::string fleet(std::string_view more_keys, std::string_view current) {
  return rule(R"(each.name = "app")", more_keys, current);
}

void Scenario::configure(const std::string& targets) {
  const auto settings = parse_text("prometheus.url = 'http://localhost'\n" + targets);
  if (!settings) {
    throw std::invalid_argument(settings.error().begin()->text());
  }
  rules_ = settings->rules;
  engine_.configure(rules_);
}

Scenario& Scenario::set(const std::string& promql, std::vector<Series> series) {
  script_[promql] = std::move(series);
  return *this;
}

Scenario& Scenario::fail(const std::string& promql, breaker::FaultKind kind) {
  script_[promql] = breaker::Fault{kind, "scripted"};
  return *this;
}

rules::Answer Scenario::answer(const rules::Query& query) const {
  rules::Answer result(query.each);
  const auto scripted = script_.find(query.promql);
  if (scripted == script_.end()) {
    return result;
  }
  if (const auto* fault = std::get_if<breaker::Fault>(&scripted->second)) {
    return rules::Answer(*fault);
  }
  for (const Series& series : std::get<std::vector<Series>>(scripted->second)) {
    result.add("default", series.name, series.value);
  }
  return result;
}

Replicas Scenario::repeat() {
  std::map<const rules::Query*, rules::Answer> answers;
  const auto find = [&](const rules::Query& query) -> const rules::Answer& {
    return answers.try_emplace(&query, answer(query)).first->second;
  };
  report_ = {};
  // Backwards, since nothing may depend on the order in which rules are answered.
  for (std::size_t index = rules_.size(); index-- > 0;) {
    const rules::Report report = engine_.decide(index, find, now_);
    append(report_.changes, report.changes);
    append(report_.clashes, report.clashes);
    append(report_.retired, report.retired);
  }
  append(report_.retired, engine_.end_cycle(now_).retired);
  const rules::Decision* web = snapshot()->find({"default", "web"});
  return web != nullptr && web->counts ? web->counts->desired : -1;
}

Replicas Scenario::cycle(int count) {
  Replicas desired = -1;
  for (int done = 0; done < count; ++done) {
    pause(std::chrono::seconds(15));
    desired = repeat();
  }
  return desired;
}

Replicas Scenario::follow(int count) {
  Replicas desired = -1;
  for (int done = 0; done < count; ++done) {
    desired = cycle();
    set("current", desired);
  }
  return desired;
}

const rules::Decision& Scenario::decision(const std::string& name) const {
  const rules::Decision* found = snapshot()->find({"default", name});
  if (found == nullptr) {
    throw std::out_of_range("no target " + name);
  }
  return *found;
}

std::vector<std::string> Scenario::names() const {
  const auto all = snapshot();
  std::vector<std::string> result;
  std::ranges::transform(all->decisions, std::back_inserter(result),
                         [](const auto& each) { return each->target.name; });
  return result;
}

}  // namespace trimtab::test
