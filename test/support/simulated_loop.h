#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "net/client/http_client.h"
#include "net/event_loop.h"

namespace trimtab::test {

class SimulatedLoop;

/// The server's end of a request. Once the request has ended, timed out or been cancelled, whatever is sent
/// is lost, as on a closed connection. After each step, the timers that are due run.
class SimulatedRequest {
 public:
  const net::ClientRequest* operator->() const;
  bool under_way() const;

  void answer(std::string json) const { answer(200, std::move(json)); }
  void answer(int status, std::string json, Duration retry_after = {}) const;
  void answer(net::ClientResponse response) const;
  /// No reply comes, as when the connection is refused or breaks.
  void fail(std::string message = "Couldn't connect to server") const;

  /// For a streamed reply: sends the head of a 200.
  void open() const;
  /// Sends the head first, if that has not been done.
  void send_line(std::string_view line) const;
  /// Ends a streamed reply in good order.
  void close() const { answer(""); }

 private:
  friend class SimulatedLoop;
  struct State;

  explicit SimulatedRequest(std::shared_ptr<State> state) : state_(std::move(state)) {}
  void end(net::TransferResult result) const;

  std::shared_ptr<State> state_;
};

/// A loop with no socket, thread or sleep. Time passes only when the test says so, and the test plays every
/// server. A request that it ignores runs into its own timeout. It starts at 2026-01-02T12:00:00Z.
class SimulatedLoop final : public net::EventLoop {
 public:
  /// Runs each timer that falls due, at its own time. With no span, it runs those that are due now.
  void advance(Duration span = {});
  /// Time passes and nothing runs, as in a process that has been stopped.
  void freeze(Duration span) { now_ = now_ + span; }
  void shift_wall_clock(Duration span) { now_.wall += span; }

  /// Those under way whose URL or body has that text, the oldest first. Both are as sent, so percent-encoded.
  std::vector<SimulatedRequest> requests(std::string_view part = "") const;
  /// The same, where there has to be exactly one. Otherwise it throws, which fails the test.
  SimulatedRequest request(std::string_view part = "") const;
  /// Every request so far, under way or not.
  const std::vector<SimulatedRequest>& sent() const { return sent_; }

  std::chrono::steady_clock::time_point precise_now() const override { return now_.steady; }
  WallTime wall_now() const override { return now_.wall; }

 private:
  class SimulatedAlarm;
  class SimulatedTransport;
  /// Timers that are due at the same time run in the order in which they were started.
  using Agenda = std::multimap<Instant, SimulatedAlarm*>;

  std::shared_ptr<net::Alarm> make_alarm() override;
  std::unique_ptr<net::Transport> make_transport() override;

  Moment now_{Instant(std::chrono::hours(1)),
              std::chrono::sys_days(std::chrono::year(2026) / 1 / 2) + std::chrono::hours(12)};
  Agenda agenda_;
  std::vector<SimulatedRequest> sent_;
};

}  // namespace trimtab::test
