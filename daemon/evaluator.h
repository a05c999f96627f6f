#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "query/history_reader.h"
#include "query/poller.h"
#include "rules/scheduler.h"

namespace trimtab::daemon {

/// Runs the scheduler's cycles on the loop: has their queries sent and their history read, and ends each on
/// time.
class Evaluator : private rules::CycleSource {
 public:
  enum class Start : std::uint8_t {
    /// New targets are first taken through the recent past.
    warm,
    cold,
  };
  using Scope = rules::Scheduler::Scope;

  struct Callbacks {
    query::QueryObserver on_query;
    /// A rule has been decided, or the cycle is ending.
    std::function<void(const rules::Report& report)> on_report;
    std::function<void()> on_end;
    /// Some of a large fleet's, before its report.
    std::function<void(std::span<const rules::Snapshot::Entry>)> on_decisions = [](auto /*decisions*/) {};
    /// How many queries all the evaluators of its client have under way at a source. None if it is alone.
    std::function<std::size_t(const std::string& source)> under_way_in_all;
    /// At the end of a cycle of all the rules: for each source that it had queries for, whether that
    /// answered.
    std::function<void(const std::map<std::string, bool>&)> on_sources = [](const auto& /*answered*/) {};
    /// A rule for which this is false is not decided before `reconsider`, or the end of the cycle.
    std::function<bool(const rules::Rule& rule)> knows_workloads = [](const rules::Rule&) { return true; };
  };

  Evaluator(net::EventLoop& loop, rules::Engine& engine, query::Client& client, Start start,
            Callbacks callbacks);

  /// With the edits that the engine has just had. Their rules take no further part in a cycle that is under
  /// way.
  void edit(const rules::RuleEdits& edits);
  /// In place of that, before its first cycle: has it decide just these rules, beside one that has them all.
  void limit_to(const rules::Rules& rules);
  void withdraw(const rules::RuleId& rule);
  /// Only while idle. Whatever is not answered after `allowed` is a fault.
  void start_cycle(Moment time, Duration allowed, Scope scope = Scope::all);
  /// Drops the cycle under way, if there is one, and decides nothing more in it.
  void abandon_cycle();
  void reconsider();
  bool idle() const { return !end_.running(); }
  /// Nor is it reading any history.
  bool is_done() const { return idle() && history_.is_idle(); }
  std::size_t under_way(const std::string& source) const {
    return poller_.under_way(source) + history_.under_way(source);
  }

  /// As the poller had them at the end of the last cycle of all the rules.
  const std::map<std::string, Fault>& source_faults() const { return source_faults_; }

  /// How many range queries of others a source has room for. There is none while one of a cycle waits.
  std::size_t spare_room(const std::string& source) const {
    const std::size_t room = poller_.room_for_ranges(source);
    return room - std::min(room, history_.under_way(source));
  }
  /// One of those has ended.
  void send_more() { poller_.send_more(); }

 private:
  bool has_load_history() const override { return start_ == Start::warm; }
  rules::Answers answers(const rules::Rule& rule) override { return poller_.answers(rule.id); }
  Progress progress(const rules::Rule& rule) const override { return poller_.progress(rule.id); }
  bool knows_workloads(const rules::Rule& rule) const override { return callbacks_.knows_workloads(rule); }
  bool offers_history(const rules::Rule& rule) const override;
  void read_history(rules::WarmStart& warm_start) override;
  void cancel_history(const rules::RuleId& rule) override { history_.cancel(rule); }
  void take_report(const rules::Report& report) override { callbacks_.on_report(report); }
  void take_decisions(std::span<const rules::Snapshot::Entry> decisions) override {
    callbacks_.on_decisions(decisions);
  }

  void end_history(const rules::Rule& rule, const std::optional<Fault>& failure);
  void on_query(std::string_view promql, query::Latency latency, const Fault* failure);
  std::size_t others_under_way(const std::string& source) const;
  void end_soon_if_done();
  void end_cycle();
  void update_plan();

  Start start_;
  Callbacks callbacks_;
  rules::Scheduler scheduler_;

  query::Poller poller_;
  query::HistoryReader history_;
  /// Those that the poller will hear of before the next cycle. One that has been removed has no rule.
  std::map<rules::RuleId, std::optional<rules::Rule>> edited_;
  net::Timer end_;
  net::Timer second_look_;
  net::Timer more_history_;

  std::map<std::string, Fault> source_faults_;
  Scope scope_ = Scope::all;
  bool ending_ = false;
};

}  // namespace trimtab::daemon
