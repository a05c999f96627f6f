#include "daemon/emptied_files.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace trimtab::daemon {
namespace {

/// A program may write a comment at the top long before the rest.
bool says_nothing(std::string_view content) {
  return std::ranges::all_of(split(content, '\n'), [](std::string_view line) {
    return trim(line).empty() || trim(line).starts_with('#');
  });
}

}  // namespace

std::vector<std::string> EmptiedFiles::look_at(std::span<const config::SourceFile> files, Instant now) {
  std::vector<std::string> paths;
  std::map<std::string, Instant> before = std::exchange(empty_since_, {});
  seen_.clear();
  for (const auto& [path, content] : files) {
    seen_[path] = says_nothing(content);
    if (seen_[path] && in_force_.contains(path) && !in_force_[path]) {
      empty_since_[path] = before.try_emplace(path, now).first->second;
      if (now - empty_since_[path] < patience) {
        paths.push_back(path);
      }
    }
  }
  return paths;
}

std::vector<std::string> EmptiedFiles::accept() {
  std::vector<std::string> paths;
  for (const auto& [path, is_empty] : seen_) {
    if (is_empty && !in_force_[path]) {
      paths.push_back(path);
    }
  }
  in_force_ = seen_;
  return paths;
}

}  // namespace trimtab::daemon
