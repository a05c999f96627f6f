#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>
#include <thread>
#include <utility>

#include "core/time.h"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace trimtab::net {

class Transport;

/// What a `Timer` is made of.
class Alarm {
 public:
  virtual ~Alarm() = default;

  virtual void start(Duration delay, std::function<void()> handler) = 0;
  virtual void cancel() = 0;
  virtual bool running() const = 0;
};

/// An Asio loop for one thread. What is built on it is used on that thread, and is destroyed before it. That
/// code takes its clocks, timers and HTTP from the loop, so a test can put a simulated loop in its place.
class EventLoop {
 public:
  EventLoop();
  virtual ~EventLoop();

  /// Until `stop`.
  void run();
  /// From any thread.
  void stop();

  Moment now() const { return {steady_now(), wall_now()}; }
  Instant steady_now() const { return std::chrono::floor<Duration>(precise_now()); }
  /// The steady clock before it is rounded to milliseconds, for measuring latency.
  virtual std::chrono::steady_clock::time_point precise_now() const;
  virtual WallTime wall_now() const;

  boost::asio::io_context& context() { return *context_; }

 private:
  friend class HttpClient;
  friend class Timer;

  virtual std::shared_ptr<Alarm> make_alarm();
  virtual std::unique_ptr<Transport> make_transport();

  std::unique_ptr<boost::asio::io_context> context_;
};

/// Runs a loop on a thread of its own, for as long as it lives.
class LoopThread {
 public:
  explicit LoopThread(EventLoop& loop);
  ~LoopThread();
  LoopThread(const LoopThread&) = delete;
  LoopThread& operator=(const LoopThread&) = delete;

 private:
  EventLoop& loop_;
  std::thread thread_;
};

/// Its handler never runs once it has been cancelled, started again or destroyed.
class Timer {
 public:
  explicit Timer(EventLoop& loop) : alarm_(loop.make_alarm()) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  void start(Duration delay, std::function<void()> handler) { alarm_->start(delay, std::move(handler)); }
  void cancel() { alarm_->cancel(); }
  bool running() const { return alarm_->running(); }

 private:
  std::shared_ptr<Alarm> alarm_;
};

/// Turns signals into calls on the loop.
class SignalWatch {
 public:
  SignalWatch(EventLoop& loop, std::initializer_list<int> signals, std::function<void(int)> handler);
  ~SignalWatch();

 private:
  void wait();

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace trimtab::net
