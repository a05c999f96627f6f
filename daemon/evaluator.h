#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "config/settings.h"
#include "query/history_reader.h"
#include "query/poller.h"
#include "rules/engine.h"

namespace trimtab::daemon {

/// Runs single cycles: has the queries sent, and hands each job to the engine as soon as it can be decided.
class Evaluator {
 public:
  enum class Start : std::uint8_t {
    /// New targets are first taken through the recent past.
    warm,
    cold,
  };

  struct Callbacks {
    query::QueryObserver on_query;
    /// A job has been decided.
    std::function<void(std::size_t job, const rules::Answers& answers, const rules::Report& report)> on_job;
    std::function<void()> on_end;
    std::function<void()> on_failover = [] {};
    /// A job for which this is false is not decided before `reconsider`, or the end of the cycle.
    std::function<bool(std::size_t job)> may_decide = [](std::size_t) { return true; };
  };

  Evaluator(net::EventLoop& loop, rules::Engine& engine, Start start, Callbacks callbacks);

  /// Only while idle, like `start_cycle`.
  void configure(const config::Settings& settings);
  /// Whatever is not answered after `allowed` is a fault.
  void start_cycle(Moment time, Duration allowed);

  void reconsider();

  bool idle() const { return !end_.running(); }

 private:
  void consider(std::size_t job);
  void consider_all();
  void consider_woken();
  void refill(std::size_t job, rules::WarmStart refill);
  void end_refill(std::size_t job, const std::optional<Fault>& failure);
  void decide(std::size_t job);
  void end_soon_if_done();
  void end_cycle();

  rules::Engine& engine_;
  Start start_;
  Callbacks callbacks_;
  query::Client client_;
  query::Poller poller_;
  rules::Answers answers_;
  query::Plan past_plan_;
  std::vector<std::vector<std::size_t>> prerequisites_;
  std::vector<std::size_t> order_;
  /// For each job, those that wait for it.
  std::vector<std::vector<std::size_t>> dependants_;
  std::vector<std::size_t> woken_;
  net::Timer wake_;
  net::Timer end_;
  net::Timer second_look_;
  Duration interval_{};

  Moment time_;
  enum class Progress : std::uint8_t { waiting, refilling, decided };
  std::vector<Progress> progress_;
  std::map<std::size_t, rules::WarmStart> refills_;
  std::optional<query::HistoryReader> history_;
  bool ending_ = false;
};

}  // namespace trimtab::daemon
