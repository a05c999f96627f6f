#pragma once

#include <chrono>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "config/document/files.h"
#include "core/time.h"

namespace trimtab::daemon {

/// `generate > file` leaves the file empty for as long as the program runs. Taken at its word, that would
/// drop the file's targets with their state.
class EmptiedFiles {
 public:
  static constexpr std::chrono::minutes patience{1};

  /// Gives the paths of those that have content in the configuration in force, and have been empty for less
  /// than `patience`.
  std::vector<std::string> look_at(std::span<const config::SourceFile> files, Instant now);
  /// What was last looked at is now in force. Gives the paths of the files that are newly empty in it.
  std::vector<std::string> accept();

 private:
  /// Whether each is empty.
  std::map<std::string, bool> seen_;
  std::map<std::string, bool> in_force_;
  std::map<std::string, Instant> empty_since_;
};

}  // namespace trimtab::daemon
