#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace trimtab::daemon {

enum class Exit : std::uint8_t { success = 0, failure = 1, usage = 2 };

Exit run(const std::filesystem::path& config_path);
Exit check(const std::filesystem::path& config_path, bool live);
Exit hpa_manifests(const std::filesystem::path& config_path);

/// How to ask a running daemon.
struct Inquiry {
  std::string url = "http://127.0.0.1:9789";
  /// `table` or `json`.
  std::string format = "table";
};

Exit status(const Inquiry& inquiry);
/// `target` is `NAMESPACE/NAME`, or a name in the namespace `default`.
Exit explain(const Inquiry& inquiry, std::string_view target);

}  // namespace trimtab::daemon
