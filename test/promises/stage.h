#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "test/promises/recording.h"

namespace trimtab::promises {

/// A workload in a story.
struct Actor {
  std::string name;
  /// Its part of an episode's load.
  double load_share = 1;
  /// Of one replica, if it is a pool's variant; otherwise 0.
  int capacity = 0;
  /// Nothing happens to it but what happens to all.
  bool is_bystander = false;
  bool in_second_fleet = false;
  /// The cycle under way.
  Frame frame;
};

/// Instances of the engine in a loop with the workloads that they scale, and with Prometheus.
class Stage {
 public:
  explicit Stage(const Setting& setting);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// Each of these has to come before the first cycle. The twin reads the same, and is never restarted.
  void add_twin() { twin_ = std::make_unique<test::Scenario>(setting_.toml()); }
  void add_standby() { standby_ = std::make_unique<test::Scenario>(setting_.toml()); }
  /// Saves their time, once nothing is left to compare.
  void keep_only_leader();

  void run_cycle(const Episode& episode);
  const std::vector<Actor>& actors() const { return actors_; }
  const std::optional<PoolDecision>& pool() const { return pool_; }

 protected:
  /// Applies each frame's event to its workload, and fills in what can be seen of that.
  virtual void before_cycle(const Episode& episode) = 0;
  virtual void script_counts(test::Scenario& instance) const = 0;
  /// An instance has run a cycle.
  virtual void take_report(test::Scenario& instance, const rules::Report& report);
  /// A reload, a restart or a change of leader has just happened.
  virtual void after_disturbance(Event /*event*/) {}
  /// Lets the workloads follow the decisions.
  virtual void after_cycle() = 0;

  const Setting& setting() const { return setting_; }
  std::vector<Actor>& cast() { return actors_; }
  test::Scenario& leader() const { return *leader_; }
  std::vector<test::Scenario*> instances() const;
  /// The label by which a query's series is the actor's.
  std::string series_name(const Actor& actor) const { return setting_.is_fleet() ? actor.name : ""; }

 private:
  void begin_frames(const Episode& episode);
  void script_signals(test::Scenario& instance) const;
  void note_undisturbed();
  void disturb(const Episode& episode);
  void end_frames();

  Setting setting_;
  std::vector<Actor> actors_;
  std::optional<PoolDecision> pool_;
  std::unique_ptr<test::Scenario> leader_;
  std::unique_ptr<test::Scenario> standby_;
  std::unique_ptr<test::Scenario> twin_;
};

/// Prometheus shows the counts, and a model HPA sets them.
std::unique_ptr<Stage> make_hpa_stage(const Setting& setting);
/// A watch shows the counts, and the leader writes them.
std::unique_ptr<Stage> make_writing_stage(const Setting& setting);

}  // namespace trimtab::promises
