#pragma once

#include <functional>
#include <string>

#include "net/event_loop.h"

namespace trimtab::net {

/// Calls back when files have changed and then stood still for a moment, so that one that is being
/// written is not read half-way.
///
/// It polls. Unlike inotify, that follows any chain of symlinks (a ConfigMap swaps one in the middle),
/// works on every file system, and costs one `stat` a file.
class FileWatch {
 public:
  /// `stamp` gives a text that changes when the files do; `seen` is what it gave before they were read.
  FileWatch(EventLoop& loop, std::function<std::string()> stamp, std::string seen,
            std::function<void()> on_change);

  /// Call just before reading the files for another reason.
  void mark_seen();

 private:
  void poll();

  std::function<std::string()> stamp_;
  std::function<void()> on_change_;
  std::string seen_;
  std::string previous_;
  Timer timer_;
};

}  // namespace trimtab::net
