#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/names.h"
#include "test/promises/stage.h"

namespace trimtab::promises {
namespace {

using Outcome = rules::WriteResult::Outcome;
using Role = rules::Leadership::Role;

constexpr int slow_write_cycles = 3;
/// The end of a write may lead to another. An engine that never stopped would otherwise hang the test.
constexpr int most_writes_in_a_row = 4;

/// A Deployment in the API server.
struct Deployment {
  rules::WorkloadFacts facts;
  bool exists = true;
  int starting_for = 0;
  std::optional<rules::WriteOrder> write;
  int write_age = 0;

  void scale(Replicas count, std::string_view manager) {
    if (facts.replicas != count) {
      facts.replicas = count;
      facts.ready = std::min(facts.ready, count);
      facts.manager = manager;
    }
  }

  void start_pods(int startup_cycles) {
    starting_for = facts.ready < facts.replicas ? starting_for + 1 : 0;
    if (starting_for > startup_cycles) {
      facts.ready = *facts.replicas;
    }
  }

  bool is_still(const rules::WorkloadFacts& basis) const {
    return exists && facts.object == basis.object && facts.replicas == basis.replicas &&
           facts.annotations == basis.annotations;
  }
};

Deployment new_deployment(const std::string& name, Replicas count) {
  return {{.name_space = "default",
           .object = {{"apps", "Deployment"}, "v1", name},
           .replicas = count,
           .ready = count,
           .manager = "kubectl"}};
}

class WritingStage : public Stage {
 public:
  explicit WritingStage(const Setting& setting) : Stage(setting) {
    for (const Actor& actor : actors()) {
      deployments_.push_back(
          new_deployment(actor.name, actor.capacity > 1 ? setting.start / 4 : setting.start));
    }
  }

 private:
  void before_cycle(const Episode& episode) override {
    const bool is_first = !std::exchange(has_started_, true);
    const bool had_lease = std::exchange(has_lease_, episode.trouble != Trouble::no_lease);
    if (is_first || had_lease != has_lease_) {
      change_roles();
    }
    for (std::size_t index = 0; index < deployments_.size(); ++index) {
      apply_event(cast()[index].frame, deployments_[index], episode.count);
    }
    const bool was_lost = std::exchange(watch_is_lost_, episode.trouble == Trouble::dead_current);
    if (is_first || was_lost != watch_is_lost_) {
      list_anew(instances());
    }
    carry_out_writes();
    describe_workloads();
  }

  static void apply_event(Frame& frame, Deployment& deployment, Replicas count) {
    const Event event = frame.event;
    deployment.facts.rolling_out = frame.trouble == Trouble::rollout;
    if (event == Event::manual_scaling && deployment.facts.replicas != count) {
      frame.scaled_by_hand = count;
      deployment.scale(count, "kubectl");
    } else if (event == Event::manual_zero) {
      deployment.scale(0, "kubectl");
    } else if (event == Event::deletion || event == Event::creation) {
      deployment.exists = event == Event::creation;
    } else if (event == Event::pause) {
      deployment.facts.annotations["trimtab/paused"] = "true";
    } else if (event == Event::resume) {
      deployment.facts.annotations.clear();
    } else if (event == Event::recovery) {
      deployment.exists = true;
      deployment.facts.annotations.clear();
      deployment.scale(std::max(*deployment.facts.replicas, 1), "kubectl");
    }
  }

  /// A warm start reads the past counts from Trimtab's own gauge.
  void script_counts(test::Scenario& instance) const override {
    static const std::string recorded =
        fmt::format("max by ({}, {}) ({})", namespace_label, target_label, current_metric);
    std::vector<test::Scenario::Series> series;
    for (const auto& [target, facts] : watched_) {
      series.push_back({target, static_cast<double>(*facts->replicas)});
    }
    instance.set(recorded, std::move(series));
  }

  void take_report(test::Scenario& instance, const rules::Report& report) override {
    Stage::take_report(instance, report);
    for (Deployment& deployment : deployments_) {
      if (deployment.write && std::ranges::count(report.cancelled_writes, deployment.write->target) > 0) {
        deployment.write.reset();
      }
    }
    for (const rules::WriteOrder& order : report.writes) {
      const auto actor = std::ranges::find(cast(), order.target.name, &Actor::name);
      Deployment& deployment = deployments_.at(static_cast<std::size_t>(actor - cast().begin()));
      // An engine that has yet to hear of a deletion may order a write to that workload. It is void.
      const auto known = watched_.find(actor->name);
      const rules::WorkloadFacts& facts = known != watched_.end() ? *known->second : *order.workload;
      actor->frame.writes.push_back({.count = order.count,
                                     .from = *facts.replicas,
                                     .paused = !facts.annotations.empty(),
                                     .parked = is_parked(*actor, facts),
                                     .watch_is_lost = watch_is_lost_,
                                     .by_leader = &instance == &leader() && has_lease_,
                                     .overlaps = deployment.write.has_value(),
                                     .decision = decision_of(*instance.snapshot(), actor->name)});
      deployment.write = order;
      deployment.write_age = 0;
      writer_ = &instance;
    }
  }

  void after_disturbance(Event event) override {
    if (event == Event::change_of_leader) {
      change_roles();
      return;
    }
    if (is_restart(event)) {
      for (Deployment& deployment : deployments_) {
        deployment.write.reset();
      }
      take_report(leader(), set_leadership(leader(), role_of(leader())));
    }
    if (setting().kind == Kind::written && deployments_[0].facts.object.name != setting().web_workload()) {
      cancel_writes();
      deployments_[0] = new_deployment(setting().web_workload(), 0);
      watched_.erase("web");
    }
    // A new process has never seen what the watch last showed.
    if (!is_restart(event) || !watch_is_lost_) {
      list_anew(is_edit(event) ? instances() : std::vector{&leader()});
    }
    describe_workloads();
  }

  void after_cycle() override {
    for (std::size_t index = 0; index < deployments_.size(); ++index) {
      cast()[index].frame.write_is_under_way = deployments_[index].write.has_value();
    }
    carry_out_writes();
    for (std::size_t index = 0; index < deployments_.size(); ++index) {
      Deployment& deployment = deployments_[index];
      Frame& frame = cast()[index].frame;
      frame.replicas = *deployment.facts.replicas;
      ++deployment.write_age;
      if (frame.trouble != Trouble::unready_pods) {
        deployment.start_pods(setting().lag);
      }
    }
    if (setting().kind == Kind::pool) {
      for (test::Scenario* instance : instances()) {
        instance->advise(webhook_advice);
      }
    }
  }

  bool is_parked(const Actor& actor, const rules::WorkloadFacts& facts) const {
    return facts.replicas == 0 && facts.manager != field_manager && setting().min > 0 && actor.name != "dear";
  }

  void describe_workloads() {
    for (Actor& actor : cast()) {
      Frame& frame = actor.frame;
      const auto found = watched_.find(actor.name);
      frame.exists = found != watched_.end();
      if (frame.exists) {
        const rules::WorkloadFacts& facts = *found->second;
        frame.shown = *facts.replicas;
        frame.ready = facts.ready;
        frame.paused = !facts.annotations.empty();
        frame.parked = is_parked(actor, facts);
      }
    }
  }

  Role role_of(const test::Scenario& instance) const {
    if (&instance != &leader()) {
      return Role::standby;
    }
    return has_lease_ ? Role::leader : Role::unknown;
  }

  /// Whoever loses the Lease hears of that first, and its writes come to nothing.
  void change_roles() {
    for (test::Scenario* instance : instances()) {
      if (role_of(*instance) != Role::leader) {
        take_report(*instance, set_leadership(*instance, role_of(*instance)));
      }
    }
    cancel_writes();
    if (has_lease_) {
      take_report(leader(), set_leadership(leader(), Role::leader));
    }
  }

  /// Gives whether the watch shows something new of the workload.
  bool refresh(std::size_t index) {
    const Deployment& deployment = deployments_[index];
    const std::string& target = actors()[index].name;
    if (watch_is_lost_) {
      return false;
    }
    if (!deployment.exists) {
      return watched_.erase(target) > 0;
    }
    auto& known = watched_[target];
    if (known && *known == deployment.facts) {
      return false;
    }
    known = std::make_shared<const rules::WorkloadFacts>(deployment.facts);
    return true;
  }

  void list_anew(const std::vector<test::Scenario*>& told) {
    for (std::size_t index = 0; index < deployments_.size(); ++index) {
      refresh(index);
    }
    for (test::Scenario* instance : told) {
      take_report(*instance, replace_workloads(*instance, watched_, watch_is_lost_));
    }
  }

  void tell_changes(std::size_t index) {
    if (!refresh(index)) {
      return;
    }
    const std::string& target = actors()[index].name;
    const auto facts = watched_.contains(target) ? watched_.at(target) : nullptr;
    for (test::Scenario* instance : instances()) {
      take_report(*instance, update_workload(*instance, target, facts));
    }
  }

  void carry_out_writes() {
    for (std::size_t index = 0; index < deployments_.size(); ++index) {
      tell_changes(index);
      for (int done = 0; done < most_writes_in_a_row && has_due_write(index); ++done) {
        carry_out_write(cast()[index].frame, deployments_[index]);
        tell_changes(index);
      }
    }
  }

  bool has_due_write(std::size_t index) const {
    const Deployment& deployment = deployments_[index];
    return deployment.write && (actors()[index].frame.trouble != Trouble::slow_writes ||
                                deployment.write_age >= slow_write_cycles);
  }

  void carry_out_write(Frame& frame, Deployment& deployment) {
    if (frame.trouble == Trouble::unapplied) {
      frame.write_failed = true;
      finish_write(deployment, Outcome::failed);
    } else if (deployment.is_still(*deployment.write->workload)) {
      deployment.scale(deployment.write->count, field_manager);
      finish_write(deployment, Outcome::written);
    } else {
      finish_write(deployment, Outcome::overtaken);
    }
  }

  void finish_write(Deployment& deployment, Outcome outcome) {
    const rules::WriteOrder order = *std::exchange(deployment.write, std::nullopt);
    take_report(*writer_, end_write(*writer_, order, outcome));
  }

  void cancel_writes() {
    for (Deployment& deployment : deployments_) {
      if (deployment.write) {
        finish_write(deployment, Outcome::overtaken);
      }
    }
  }

  /// In the order of the actors.
  std::vector<Deployment> deployments_;
  /// What the watch last showed.
  Workloads watched_;
  /// The instance whose writes are under way.
  test::Scenario* writer_ = nullptr;
  bool has_started_ = false;
  bool watch_is_lost_ = false;
  bool has_lease_ = true;
};

}  // namespace

std::unique_ptr<Stage> make_writing_stage(const Setting& setting) {
  return std::make_unique<WritingStage>(setting);
}

}  // namespace trimtab::promises
