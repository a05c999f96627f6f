#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <thread>

#include "core/duration.h"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace trimtab::net {

/// An Asio loop for one thread. What is built on it is used on that thread, and is destroyed before it.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  /// Until `stop`.
  void run();
  /// From any thread.
  void stop();

  boost::asio::io_context& context() { return *context_; }

 private:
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
  explicit Timer(EventLoop& loop);
  ~Timer();
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  void start(Duration delay, std::function<void()> handler);
  void cancel();
  bool running() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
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
