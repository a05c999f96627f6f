#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/result.h"
#include "rules/report.h"

namespace trimtab::render {

std::string target_json(const rules::Decision& decision);

/// `{"targets": [...], "pools": [...]}` and a line's end, a piece at a time.
class TargetsJson {
 public:
  explicit TargetsJson(std::shared_ptr<const rules::Snapshot> snapshot) : snapshot_(std::move(snapshot)) {}

  /// Appends to `out` until that has `size` bytes. False once all has been written.
  bool write(std::string& out, std::size_t size);

 private:
  std::shared_ptr<const rules::Snapshot> snapshot_;
  std::size_t written_ = 0;
};

/// `{"error": "..."}`
std::string error_json(std::string_view message);
/// `{"event": "opened", "target": {...}}`
std::string webhook_json(const rules::WebhookEvent& event);

/// The count in a webhook's `{"replicas": N}`. A body without that member has none, and is no error.
Result<std::optional<Replicas>> read_advice(std::string_view body);
/// The message of an `error_json`.
std::optional<std::string> read_error(std::string_view body);
/// Whether it starts as `target_json` or `TargetsJson` does.
bool is_targets_json(std::string_view body);

}  // namespace trimtab::render
