#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>

namespace trimtab::log {

/// Writes lines to a descriptor, and never waits for its reader. It must never be destroyed, since its thread
/// may be stuck in a write for good.
class Output {
 public:
  explicit Output(int descriptor) : descriptor_(descriptor) {}

  /// False if the line is dropped, because too much is waiting.
  bool write(std::string_view line);
  /// Waits until all has been written, or for `patience`.
  void flush(std::chrono::milliseconds patience);

 private:
  void drain();

  int descriptor_;
  std::mutex mutex_;
  std::condition_variable drained_;
  std::string backlog_;
  bool draining_ = false;
};

}  // namespace trimtab::log
