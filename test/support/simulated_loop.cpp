#include "test/support/simulated_loop.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

namespace trimtab::test {

struct SimulatedRequest::State {
  State(SimulatedLoop& owner, net::ClientRequest sent, net::HttpClient::Callback callback)
      : loop(owner), request(std::move(sent)), on_done(std::move(callback)), timeout(owner) {}

  /// Gives the callback, which is empty if the request had already ended.
  net::HttpClient::Callback close() {
    timeout.cancel();
    return std::exchange(on_done, nullptr);
  }

  void finish(net::TransferResult result) {
    if (const auto callback = close()) {
      callback(std::move(result));
    }
  }

  void open() {
    if (on_done && !std::exchange(is_open, true) && request.on_open) {
      request.on_open();
    }
  }

  SimulatedLoop& loop;
  net::ClientRequest request;
  net::HttpClient::Callback on_done;
  net::Timer timeout;
  bool is_open = false;
};

const net::ClientRequest* SimulatedRequest::operator->() const {
  return &state_->request;
}

bool SimulatedRequest::under_way() const {
  return state_->on_done != nullptr;
}

void SimulatedRequest::answer(int status, std::string json, Duration retry_after) const {
  answer({.status = status,
          .content_type = "application/json",
          .body = std::move(json),
          .retry_after = retry_after});
}

void SimulatedRequest::answer(net::ClientResponse response) const {
  end(std::move(response));
}

void SimulatedRequest::fail(std::string message) const {
  end(tl::unexpected(net::TransferFailure{net::TransferFailure::Kind::no_answer, std::move(message)}));
}

// Each holds the state itself: a callback that sends a request moves the elements of `sent()`.
void SimulatedRequest::end(net::TransferResult result) const {
  const auto state = state_;
  if (result && result->status == 200) {
    state->open();
  }
  state->finish(std::move(result));
  state->loop.advance();
}

void SimulatedRequest::open() const {
  const auto state = state_;
  state->open();
  state->loop.advance();
}

void SimulatedRequest::send_line(std::string_view line) const {
  const auto state = state_;
  state->open();
  if (state->on_done) {
    state->request.on_line(line);
  }
  state->loop.advance();
}

class SimulatedLoop::SimulatedAlarm final : public net::Alarm {
 public:
  explicit SimulatedAlarm(SimulatedLoop& loop) : loop_(loop) {}
  ~SimulatedAlarm() override { take_handler(); }
  SimulatedAlarm(const SimulatedAlarm&) = delete;
  SimulatedAlarm& operator=(const SimulatedAlarm&) = delete;

  void start(Duration delay, std::function<void()> handler) override {
    take_handler();
    handler_ = std::move(handler);
    entry_ = loop_.agenda_.emplace(loop_.now_.steady + delay, this);
  }
  void cancel() override { take_handler(); }
  bool running() const override { return entry_.has_value(); }

  std::function<void()> take_handler() {
    if (const auto entry = std::exchange(entry_, std::nullopt)) {
      loop_.agenda_.erase(*entry);
    }
    return std::exchange(handler_, nullptr);
  }

 private:
  SimulatedLoop& loop_;
  std::function<void()> handler_;
  std::optional<Agenda::iterator> entry_;
};

class SimulatedLoop::SimulatedTransport final : public net::Transport {
 public:
  explicit SimulatedTransport(SimulatedLoop& loop) : loop_(loop) {}

  Transfer send(net::ClientRequest request, Callback on_done) override {
    const auto state =
        std::make_shared<SimulatedRequest::State>(loop_, std::move(request), std::move(on_done));
    state->timeout.start(state->request.timeout, [state = state.get()] {
      state->finish(tl::unexpected(net::TransferFailure::timed_out(state->request.timeout)));
    });
    loop_.sent_.push_back(SimulatedRequest(state));
    return {state.get(), [](SimulatedRequest::State* dropped) { dropped->close(); }};
  }

 private:
  SimulatedLoop& loop_;
};

void SimulatedLoop::advance(Duration span) {
  const Instant until = now_.steady + span;
  while (!agenda_.empty() && agenda_.begin()->first <= std::max(until, now_.steady)) {
    const auto [due, alarm] = *agenda_.begin();
    freeze(std::max(due - now_.steady, Duration::zero()));
    alarm->take_handler()();
  }
  freeze(std::max(until - now_.steady, Duration::zero()));
}

std::vector<SimulatedRequest> SimulatedLoop::requests(std::string_view part) const {
  std::vector<SimulatedRequest> found;
  std::ranges::copy_if(sent_, std::back_inserter(found), [&](const SimulatedRequest& request) {
    return request.under_way() && (request->url.find(part) != std::string::npos ||
                                   request->body.value_or("").find(part) != std::string::npos);
  });
  return found;
}

SimulatedRequest SimulatedLoop::request(std::string_view part) const {
  const std::vector<SimulatedRequest> found = requests(part);
  if (found.size() != 1) {
    std::string message = fmt::format("{} requests have `{}`. These are under way:", found.size(), part);
    for (const SimulatedRequest& request : requests()) {
      message += fmt::format("\n  {} {} {}", request->method, request->url, request->body.value_or(""));
    }
    throw std::logic_error(message);
  }
  return found.front();
}

std::shared_ptr<net::Alarm> SimulatedLoop::make_alarm() {
  return std::make_shared<SimulatedAlarm>(*this);
}

std::unique_ptr<net::Transport> SimulatedLoop::make_transport() {
  return std::make_unique<SimulatedTransport>(*this);
}

}  // namespace trimtab::test
