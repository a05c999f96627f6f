#include "net/file_watch.h"

#include <utility>

namespace trimtab::net {
namespace {

constexpr Duration poll_period(500);

}  // namespace

FileWatch::FileWatch(EventLoop& loop, std::function<std::string()> stamp, std::string seen,
                     std::function<void()> on_change)
    : stamp_(std::move(stamp)),
      on_change_(std::move(on_change)),
      seen_(std::move(seen)),
      previous_(seen_),
      timer_(loop) {
  timer_.start(poll_period, [this] { poll(); });
}

void FileWatch::mark_seen() {
  seen_ = stamp_();
}

void FileWatch::poll() {
  timer_.start(poll_period, [this] { poll(); });
  const std::string stamp = stamp_();
  const bool stood_still = stamp == std::exchange(previous_, stamp);
  if (stood_still && stamp != seen_) {
    seen_ = stamp;
    on_change_();
  }
}

}  // namespace trimtab::net
