#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "kube/client.h"
#include "kube/election/election.h"

namespace trimtab::kube {

/// Runs an election on a Lease, for as long as it lives.
class Lease {
 public:
  using Callback = std::function<void(const rules::Leadership&)>;

  /// `on_change` hears the outcome of the first attempt, and then each other one.
  Lease(net::EventLoop& loop, Client& client, LeaseSettings settings, Callback on_change);

  const LeaseSettings& settings() const { return settings_; }
  /// By the clock, so it is right even if the process has been stopped for a while.
  bool leads() const;
  /// `on_change` has been called.
  bool settled() const { return told_.has_value(); }
  /// For each source that a cycle had queries for, whether it answered any.
  void note_sources(const std::map<std::string, bool>& answered) { election_.sight().note_cycle(answered); }
  /// Tells at once of a term that has run out. In a process that was stopped, sockets come before timers.
  void look_at_clock();
  /// Frees it, so that another instance need not wait. `on_done` follows within a second.
  void release(std::function<void()> on_done);

 private:
  void read();
  void claim();
  void end_attempt(const std::string& error);
  void tell();
  ApiRequest writing(const LeaseRecord& record) const;

  net::EventLoop& loop_;
  Client& client_;
  LeaseSettings settings_;
  std::string name_space_;
  Callback on_change_;
  Election election_;
  std::optional<rules::Leadership> told_;
  bool lost_race_ = false;
  net::Timer next_;
  net::Timer term_;
  Client::Call call_;
};

}  // namespace trimtab::kube
