#pragma once

#include <cstdint>
#include <filesystem>

namespace trimtab::daemon {

enum class Exit : std::uint8_t { success = 0, failure = 1, usage = 2 };

Exit run(const std::filesystem::path& config_path);
Exit check(const std::filesystem::path& config_path, bool live);
Exit hpa_manifests(const std::filesystem::path& config_path);

}  // namespace trimtab::daemon
