#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/result.h"
#include "net/event_loop.h"

namespace trimtab::net {

struct Command {
  /// The program, which is looked for on `PATH` unless it has a slash, and its arguments. No shell reads
  /// them.
  std::vector<std::string> words;
  /// Each as `NAME=value`, on top of this process's own.
  std::vector<std::string> environment;

  bool operator==(const Command&) const = default;
};

/// Runs a program beside the loop. Destroying it kills the program.
class Program {
 public:
  /// What it printed, if it ended with 0. The error has its standard error, and never its output.
  using Callback = std::function<void(const Result<std::string>&)>;

  /// `on_done` runs once, never before this returns, and may destroy it.
  Program(EventLoop& loop, const Command& command, Duration timeout, Callback on_done);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

 private:
  class Child;

  void poll();
  void finish(const Result<std::string>& result);

  std::unique_ptr<Child> child_;
  Callback on_done_;
  Timer poll_;
  Timer deadline_;
};

}  // namespace trimtab::net
