#pragma once

#include <filesystem>

namespace trimtab::daemon {

/// Runs the service until SIGTERM or SIGINT. False if it could not start, and then the log says why.
bool run(const std::filesystem::path& config_path);

}  // namespace trimtab::daemon
