#include "test/support/scenario.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <cctz/time_zone.h>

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

rules::Answer answer(const std::vector<Scenario::Series>& all, const rules::SeriesGrouping& view) {
  rules::Answer result(view.each);
  for (const auto& [name, value, labels] : all) {
    if (!labels.empty()) {
      result.add_series(labels, value);
    } else if (view.series) {
      const bool apart = view.series == rules::SeriesGrouping::Series::apart && !name.empty();
      result.add_series(apart ? Labels{{"app", name}} : Labels(), value);
    } else if (view.text_label) {
      result.add_text("", "", {name, value});
    } else {
      result.add("default", name, value);
    }
  }
  return result;
}

}  // namespace

config::Loaded parse_text(const std::string& text) {
  return config::parse(std::array{config::SourceFile{"a.toml", text}}, "a.toml");
}

std::string problems_in(const config::Loaded& loaded) {
  std::string text;
  for (const config::Problem& problem : loaded ? config::Problems() : loaded.error()) {
    text += problem.text() + '\n';
  }
  return text;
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
  policy_ = settings->policy;
  engine_.configure(policy_);
}

Scenario& Scenario::set(const std::string& promql, std::vector<Series> series) {
  script_[promql] = std::move(series);
  return *this;
}

Scenario& Scenario::fail(const std::string& promql, FaultKind kind) {
  script_[promql] = Fault{kind, "scripted"};
  return *this;
}

Scenario& Scenario::add_pods(const std::string& promql, int count, double value) {
  auto& series = std::get<std::vector<Series>>(script_[promql]);
  series.insert(series.end(), static_cast<std::size_t>(count), {"", value});
  return *this;
}

Scenario& Scenario::at(const std::string& time) {
  cctz::time_point<cctz::seconds> parsed;
  if (!cctz::parse("%Y-%m-%dT%H:%M:%S%Ez", time, cctz::utc_time_zone(), &parsed)) {
    throw std::invalid_argument(time);
  }
  now_.wall = parsed - std::chrono::seconds(15);
  return *this;
}

void Scenario::restart(Past past) {
  engine_ = {};
  engine_.configure(policy_);
  refilling_ = past == Past::readable;
}

rules::Answers Scenario::answers(const Script& script) {
  return [&script, made = std::map<const rules::Query*, rules::Answer>()](
             const rules::Query& query) mutable -> const rules::Answer& {
    const auto scripted = script.find(query.promql);
    if (scripted == script.end()) {
      return made.try_emplace(&query, query.grouping.each).first->second;
    }
    if (const auto* fault = std::get_if<Fault>(&scripted->second)) {
      return made.try_emplace(&query, *fault).first->second;
    }
    return made.try_emplace(&query, answer(std::get<std::vector<Series>>(scripted->second), query.grouping))
        .first->second;
  };
}

void Scenario::refill(std::size_t job, const rules::Answers& present) {
  if (auto refill = engine_.begin_refill(job, present, now_)) {
    const Instant oldest = now_.steady - (refill->cycles() * refill->rule().interval);
    for (const auto& [time, script] : past_) {
      if (time.steady >= oldest && time.steady < now_.steady) {
        refill->run_cycle(answers(script), time);
      }
    }
    engine_.adopt(std::move(*refill));
  }
}

Replicas Scenario::repeat() {
  const rules::Answers present = answers(script_);
  const bool refilling = std::exchange(refilling_, false);
  report_ = {};
  // Those that wait for none go backwards, since nothing may depend on the order in which they are answered.
  std::vector<std::size_t> order = policy_.order();
  std::reverse(order.begin(),
               order.begin() + std::ranges::count(policy_.prerequisites(), std::vector<std::size_t>()));
  for (const std::size_t job : order) {
    if (refilling) {
      refill(job, present);
    }
    const rules::Report report = engine_.decide(job, present, now_);
    append(report_.changes, report.changes);
    append(report_.clashes, report.clashes);
    append(report_.retired, report.retired);
    append(report_.webhooks, report.webhooks);
    append(report_.writes, report.writes);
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
    past_.emplace_back(now_, script_);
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

Scenario steady(Replicas replicas, const std::string& targets) {
  Scenario scenario(targets);
  scenario.set("current", replicas).set("load", replicas * 100).cycle(2 * window_cycles);
  return scenario;
}

}  // namespace trimtab::test
