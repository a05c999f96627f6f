#include "net/event_loop.h"

#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/client/curl_transport.h"

namespace trimtab::net {

namespace asio = boost::asio;

namespace {

class AsioAlarm final : public Alarm, public std::enable_shared_from_this<AsioAlarm> {
 public:
  explicit AsioAlarm(asio::io_context& context) : timer_(context) {}

  void start(Duration delay, std::function<void()> handler) override {
    handler_ = std::move(handler);
    timer_.expires_after(delay);
    timer_.async_wait([weak = weak_from_this(), generation = ++generation_](auto /*error*/) {
      std::function<void()> due;
      if (const auto self = weak.lock(); self && self->generation_ == generation) {
        due = std::exchange(self->handler_, nullptr);
      }
      if (due) {
        due();
      }
    });
  }

  void cancel() override {
    handler_ = nullptr;
    timer_.cancel();
  }

  bool running() const override { return handler_ != nullptr; }

 private:
  asio::steady_timer timer_;
  std::function<void()> handler_;
  /// A wait that has already expired cannot be cancelled, only recognised as an old one.
  std::uint64_t generation_ = 0;
};

}  // namespace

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

std::chrono::steady_clock::time_point EventLoop::precise_now() const {
  return std::chrono::steady_clock::now();
}

WallTime EventLoop::wall_now() const {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

std::shared_ptr<Alarm> EventLoop::make_alarm() {
  return std::make_shared<AsioAlarm>(*context_);
}

std::unique_ptr<Transport> EventLoop::make_transport() {
  return make_curl_transport(*this);
}

LoopThread::LoopThread(EventLoop& loop) : loop_(loop), thread_([&loop] { loop.run(); }) {}

LoopThread::~LoopThread() {
  loop_.stop();
  thread_.join();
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
