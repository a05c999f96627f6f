#pragma once

#include <filesystem>
#include <span>

#include "config/load.h"

namespace trimtab::config {

/// By its name. `-` is standard input.
bool is_yaml(const std::filesystem::path& path);
Result<SourceFile> read_yaml_file(const std::filesystem::path& path);

/// From any number of YAML files with Autoscalers, and at most one TOML file or folder, whose terms they are
/// held to. Without that they may name any source and budget, and Prometheus is on this machine.
Loaded load_with_autoscalers(std::span<const std::filesystem::path> paths);

/// The same from text. Their rules follow those of the settings.
Loaded with_autoscalers(std::optional<Settings> settings, std::span<const SourceFile> files);

}  // namespace trimtab::config
