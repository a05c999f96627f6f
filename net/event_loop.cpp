#include "net/event_loop.h"

#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace trimtab::net {

namespace asio = boost::asio;

EventLoop::EventLoop() : context_(std::make_unique<asio::io_context>(1)) {}

EventLoop::~EventLoop() = default;

void EventLoop::run() {
  auto keep_running = asio::make_work_guard(*context_);
  context_->run();
  // Giving up the last work stops the context, so that has to come before the restart.
  keep_running.reset();
  context_->restart();
}

void EventLoop::stop() {
  context_->stop();
}

LoopThread::LoopThread(EventLoop& loop) : loop_(loop), thread_([&loop] { loop.run(); }) {}

LoopThread::~LoopThread() {
  loop_.stop();
  thread_.join();
}

struct Timer::State {
  asio::steady_timer timer;
  std::function<void()> handler;
  /// A wait that has already expired cannot be cancelled, only recognised as an old one.
  std::uint64_t generation = 0;
};

Timer::Timer(EventLoop& loop) : state_(std::make_shared<State>(State{asio::steady_timer(loop.context())})) {}

Timer::~Timer() = default;

void Timer::start(Duration delay, std::function<void()> handler) {
  state_->handler = std::move(handler);
  state_->timer.expires_after(delay);
  state_->timer.async_wait([weak = std::weak_ptr(state_), generation = ++state_->generation](auto /*error*/) {
    std::function<void()> due;
    if (const auto state = weak.lock(); state && state->generation == generation) {
      due = std::exchange(state->handler, nullptr);
    }
    if (due) {
      due();
    }
  });
}

void Timer::cancel() {
  state_->handler = nullptr;
  state_->timer.cancel();
}

bool Timer::running() const {
  return state_->handler != nullptr;
}

struct SignalWatch::State {
  State(EventLoop& loop, std::function<void(int)> on_signal)
      : set(loop.context()), handler(std::move(on_signal)) {}

  asio::signal_set set;
  std::function<void(int)> handler;
};

SignalWatch::SignalWatch(EventLoop& loop, std::initializer_list<int> signals,
                         std::function<void(int)> handler)
    : state_(std::make_unique<State>(loop, std::move(handler))) {
  for (const int signal : signals) {
    state_->set.add(signal);
  }
  wait();
}

SignalWatch::~SignalWatch() = default;

void SignalWatch::wait() {
  state_->set.async_wait([this](boost::system::error_code error, int signal) {
    if (!error) {
      wait();
      state_->handler(signal);
    }
  });
}

}  // namespace trimtab::net
