#include "replay/model/simulation.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "replay/model/recorded_load.h"
#include "rules/scheduler.h"

namespace trimtab::replay {
namespace {

class Simulator : public rules::CycleSource {
 public:
  Simulator(Trace& trace, const Simulation& simulation)
      : trace_(trace), simulation_(simulation), offers_history_(simulation.warm_start && trace.is_history()) {
    engine_.reload(simulation.rules);
    for (const rules::Rule& rule : simulation.rules) {
      if (const auto* pool = rule.as<rules::Pool>(); pool != nullptr && simulation.models.of_pool) {
        pools_.emplace(rule.id, simulation.models.of_pool(*pool));
      }
    }
    for (auto& [part, cache] : trace.workloads()) {
      engine_.replace_workloads(part, std::move(cache), {});
    }
  }

  /// Returns whether to go on.
  Result<bool> run_cycle(const Frame& frame) {
    frame_ = &frame;
    if (simulation_.freezes) {
      engine_.set_freezes(simulation_.freezes(frame.time()));
    }
    scheduler_.begin(moment_at(frame.time()));
    scheduler_.consider_all();
    while (!warm_starts_.empty()) {
      if (const auto read = warm_up(std::exchange(warm_starts_, {})); !read) {
        return forward_error(read);
      }
    }
    scheduler_.finish();
    offers_history_ = false;
    teach_forecasts();
    tell_outcomes();
    return simulation_.on_cycle(frame.time(), std::exchange(retired_, {}));
  }

 private:
  /// What a target's last cycle was made from.
  struct Subject {
    std::unique_ptr<WorkloadModel> model;
    std::optional<Replicas> actual;
  };

  PoolModel* model_of(const rules::RuleId& rule) const {
    const auto found = pools_.find(rule);
    return found != pools_.end() ? found->second.get() : nullptr;
  }

  rules::Answers answers(const rules::Rule& rule) override {
    rules::Answers all = frame_->answers(rule.id);
    if (PoolModel* pool = model_of(rule.id)) {
      pool->answer(all, moment_at(frame_->time()));
    }
    return all;
  }
  rules::CountSource count_source() const override {
    return trace_.is_history() && pools_.empty() ? rules::CountSource::replay : rules::CountSource::live;
  }
  bool offers_history(const rules::Rule& /*rule*/) const override { return offers_history_; }
  bool has_load_history() const override { return simulation_.warm_start && trace_.is_history(); }
  void read_history(rules::WarmStart& warm_start) override { warm_starts_.push_back(&warm_start); }

  rules::Observation observe(const rules::Rule& rule, const rules::TargetObserver& observer,
                             const TargetId& target) override {
    const Recorded recorded{*frame_, rule, observer, target};
    Subject& subject = subjects_[target];
    if (!subject.model) {
      PoolModel* pool = model_of(rule.id);
      subject.model = pool != nullptr ? pool->model_of(target) : simulation_.models.of_target();
    }
    subject.actual = recorded.current_origin() == Origin::recorded
                         ? count_in(observer.observe(target).current)
                         : std::nullopt;
    return subject.model->observe(recorded);
  }

  void teach_forecasts() {
    for (const rules::RuleId& rule : std::exchange(without_load_history_, {})) {
      if (auto history = engine_.begin_load_history(rule, moment_at(frame_->time()))) {
        trace_.teach(*history);
        engine_.finish_load_history(std::move(*history));
      }
    }
  }

  void take_report(const rules::Report& report) override {
    std::ranges::copy(report.wants_load_history, std::back_inserter(without_load_history_));
    for (const TargetId& target : report.retired) {
      subjects_.erase(retired_.emplace_back(target));
    }
  }

  /// All go through their history together, so that it is played once.
  Result<void> warm_up(const std::vector<rules::WarmStart*>& warm_starts) {
    const Period now{frame_->time(), simulation_.period.interval, 1};
    int cycles = 0;
    for (const rules::WarmStart* warm_start : warm_starts) {
      cycles = std::max(cycles, warm_start->cycles());
    }
    const auto run = [&](const Frame& past) {
      for (rules::WarmStart* warm_start : warm_starts) {
        if (past.time() >= now.time_of(-warm_start->cycles())) {
          warm_start->run_cycle(past.answers(warm_start->rule().id), moment_at(past.time()));
        }
      }
      return true;
    };
    return trace_.play({now.time_of(-cycles), now.interval, cycles}, run).map([&] {
      for (const rules::WarmStart* warm_start : warm_starts) {
        scheduler_.end_warm_start(warm_start->rule().id, true);
      }
    });
  }

  Outcome outcome_of(const rules::Decision& decision, const rules::Observer& recorded) const {
    const Subject& subject = subjects_.at(decision.target);
    return {decision,
            recorded,
            subject.actual,
            decision.counts ? subject.model->replicas() : nullptr,
            {},
            subject.model->demand()};
  }

  void tell_outcomes() {
    const Moment now = moment_at(frame_->time());
    const auto snapshot = engine_.snapshot();
    for (const auto& decision : snapshot->decisions) {
      if (decision->counts) {
        subjects_.at(decision->target).model->scale(decision->counts->desired, now.steady);
      }
      const rules::Answers recorded = frame_->answers(engine_.rule_of(decision->target)->id);
      simulation_.on_outcome(outcome_of(*decision, {*decision->policy, recorded, now, count_source()}));
    }
    for (const auto& pool : snapshot->pools) {
      const rules::Answers recorded = frame_->answers(rules::RuleId::of_pool(pool->target));
      const rules::Observer observer(*pool->policy, recorded, now, count_source());
      Outcome outcome{*pool, observer};
      if (PoolModel* model = model_of(rules::RuleId::of_pool(pool->target))) {
        outcome.requests = model->take_requests();
      }
      for (const rules::Variant& variant : pool->as_pool()->pool->variants) {
        outcome.variants.push_back(outcome_of(*snapshot->find(variant.target), observer));
      }
      simulation_.on_outcome(outcome);
    }
  }

  Trace& trace_;
  const Simulation& simulation_;
  bool offers_history_;
  rules::Engine engine_;
  rules::Scheduler scheduler_{engine_, *this};
  std::map<rules::RuleId, std::unique_ptr<PoolModel>> pools_;
  std::map<TargetId, Subject> subjects_;

  const Frame* frame_ = nullptr;
  std::vector<rules::WarmStart*> warm_starts_;
  std::vector<rules::RuleId> without_load_history_;
  std::vector<TargetId> retired_;
};

}  // namespace

Result<void> simulate(Trace& trace, const Simulation& simulation) {
  Simulator simulator(trace, simulation);
  Result<bool> goes_on = true;
  const auto run_cycle = [&](const Frame& frame) {
    goes_on = simulator.run_cycle(frame);
    return goes_on.value_or(false);
  };
  return trace.play(simulation.period, run_cycle).and_then([&] {
    return goes_on.map([](bool /*wanted*/) {});
  });
}

}  // namespace trimtab::replay
