#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/result.h"
#include "render/notices.h"
#include "render/reconstruction.h"
#include "rules/report.h"

namespace trimtab::render {

std::string target_json(const rules::Decision& decision);
/// The same, with `published` and `assumptions`.
std::string reconstruction_json(const Reconstruction& reconstruction);

/// `{"targets": [...], "pools": [...], "unknown_fleets": [...]}` and a line's end, a piece at a time.
class TargetsJson {
 public:
  explicit TargetsJson(std::shared_ptr<const rules::Snapshot> snapshot) : snapshot_(std::move(snapshot)) {}

  /// Appends to `out` until that has `size` bytes. False once all has been written.
  bool write(std::string& out, std::size_t size);

 private:
  std::shared_ptr<const rules::Snapshot> snapshot_;
  std::size_t written_ = 0;
};

/// `{"notices": [{"kind": "freeze", "message": "..."}]}`
std::string notices_json(const std::vector<Notice>& notices);
/// `{"error": "..."}`
std::string error_json(std::string_view message);
/// `{"event": "opened", "target": {...}}`
std::string webhook_json(const rules::WebhookEvent& event);

}  // namespace trimtab::render
