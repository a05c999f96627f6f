#include "test/support/scenario.h"

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>
#include <stdexcept>

#include <cctz/time_zone.h>

#include "rules/scheduler.h"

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
  rules::Answer::Builder result(view.each);
  for (const auto& [name, value, labels] : all) {
    if (!labels.empty()) {
      result.add_series(pack_labels(labels), value);
    } else if (view.series) {
      const bool apart = view.series == rules::SeriesGrouping::Series::apart && !name.empty();
      result.add_series(apart ? pack_labels({{"app", name}}) : "", value);
    } else if (view.text_label) {
      result.add_text("", "", {name, value});
    } else {
      result.add("default", name, value);
    }
  }
  return std::move(result).build();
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

/// An engine under the daemon's scheduler, with a script in place of Prometheus.
class Scenario::Process : public rules::CycleSource {
 public:
  void run_cycle(Moment now, rules::Scheduler::Scope scope, const Script& script, const Recording& past) {
    now_ = now;
    script_ = &script;
    past_ = &past;
    report = {};
    asked.clear();
    // Backwards, since nothing may depend on the order in which rules are answered.
    const std::vector<const rules::Rule*> due = scheduler_.begin(now, scope);
    for (const rules::Rule* rule : std::views::reverse(due)) {
      scheduler_.consider(rule->id);
    }
    scheduler_.finish();
    has_history = false;
    kept_.clear();
  }

  rules::Engine engine;
  rules::Report report;
  std::set<std::string> asked;
  bool has_history = false;

 private:
  rules::Answers answers(const rules::Rule& rule) override { return answers_from(*script_, rule); }
  bool offers_history(const rules::Rule& /*rule*/) const override { return has_history; }

  void read_history(rules::WarmStart& warm_start) override {
    const Instant oldest = now_.steady - (warm_start.cycles() * warm_start.rule().policy()->interval);
    for (const auto& [time, script] : *past_) {
      if (time.steady >= oldest && time.steady < now_.steady) {
        warm_start.run_cycle(answers_from(script, warm_start.rule()), time);
      }
    }
    scheduler_.end_warm_start(warm_start.rule().id, true);
  }

  void take_report(const rules::Report& more) override {
    append(report.changes, more.changes);
    append(report.clashes, more.clashes);
    append(report.retired, more.retired);
    append(report.webhooks, more.webhooks);
    append(report.writes, more.writes);
  }

  const rules::Answer* answer_from(const Script& script, const rules::Query& query) {
    asked.insert(query.promql);
    const auto scripted = script.find(query.promql);
    if (scripted == script.end()) {
      return &kept_.emplace_back();
    }
    if (const auto* fault = std::get_if<Fault>(&scripted->second)) {
      return &kept_.emplace_back(*fault);
    }
    return &kept_.emplace_back(answer(std::get<std::vector<Series>>(scripted->second), query.grouping));
  }

  rules::Answers answers_from(const Script& script, const rules::Rule& rule) {
    rules::Answers all;
    rules::for_each_query(*rule.kind, [&](const rules::Query& query, rules::QueryPurpose /*purpose*/) {
      all.set(query.slot, {answer_from(script, query),
                           query.timestamp ? answer_from(script, *query.timestamp) : nullptr});
    });
    return all;
  }

  rules::Scheduler scheduler_{engine, *this};
  Moment now_;
  const Script* script_ = nullptr;
  const Recording* past_ = nullptr;
  std::deque<rules::Answer> kept_;
};

Scenario::Scenario(const std::string& targets) : process_(std::make_unique<Process>()) {
  configure(targets);
}

Scenario::Scenario(Scenario&& other) noexcept = default;
Scenario& Scenario::operator=(Scenario&& other) noexcept = default;
Scenario::~Scenario() = default;

rules::Engine::Reload Scenario::configure(const std::string& targets) {
  const auto settings = parse_text("prometheus.url = 'http://localhost'\n" + targets);
  if (!settings) {
    throw std::invalid_argument(settings.error().begin()->text());
  }
  rules_ = settings->rules;
  return engine().reload(rules_);
}

rules::PartId Scenario::part(std::size_t number) const {
  for (const rules::Rule& rule : rules_) {
    if (number < parts_of(rule).size()) {
      return {rule.id, number};
    }
    number -= parts_of(rule).size();
  }
  throw std::out_of_range("no such part");
}

rules::Engine& Scenario::engine() const {
  return process_->engine;
}

const rules::Report& Scenario::report() const {
  return process_->report;
}

const std::set<std::string>& Scenario::asked() const {
  return process_->asked;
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
  process_ = std::make_unique<Process>();
  process_->has_history = past == Past::readable;
  engine().reload(rules_);
}

Replicas Scenario::repeat() {
  return run_cycle(false);
}

Replicas Scenario::decide_edited() {
  return run_cycle(true);
}

Replicas Scenario::run_cycle(bool only_edited) {
  process_->run_cycle(now_, only_edited ? rules::Scheduler::Scope::edited : rules::Scheduler::Scope::all,
                      script_, past_);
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
