#include "core/io/log_output.h"

#include <cerrno>
#include <climits>
#include <system_error>
#include <thread>
#include <utility>

#include <poll.h>
#include <unistd.h>

#include "core/io/file.h"

namespace trimtab::log {
namespace {

constexpr std::size_t largest_backlog = 4 * mebibyte;

/// Gives what is left when the descriptor has had no room for `wait` milliseconds. A pipe that has any room
/// has it for PIPE_BUF bytes. Making it non-blocking would do so for every process that shares it.
std::string_view write_while_ready(int descriptor, std::string_view text, int wait) {
  while (!text.empty()) {
    pollfd room{descriptor, POLLOUT, 0};
    const int ready = ::poll(&room, 1, wait);
    if (ready == 0) {
      return text;
    }
    const ssize_t written =
        ready < 0 ? -1 : ::write(descriptor, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
    if (written < 0 && errno != EINTR && errno != EAGAIN) {
      return {};
    }
    text.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
  }
  return text;
}

}  // namespace

bool Output::write(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  if (backlog_.size() > largest_backlog) {
    return false;
  }
  backlog_ += draining_ || !backlog_.empty() ? line : write_while_ready(descriptor_, line, 0);
  if (!backlog_.empty() && !draining_) {
    try {
      std::thread(&Output::drain, this).detach();
      draining_ = true;
    } catch (const std::system_error&) {
      draining_ = false;  // The next line tries again.
    }
  }
  return true;
}

void Output::drain() {
  std::unique_lock lock(mutex_);
  while (!backlog_.empty()) {
    const std::string text = std::exchange(backlog_, {});
    lock.unlock();
    write_while_ready(descriptor_, text, -1);
    lock.lock();
  }
  draining_ = false;
  drained_.notify_all();
}

void Output::flush(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  drained_.wait_for(lock, patience, [this] { return !draining_; });
}

}  // namespace trimtab::log
