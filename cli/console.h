#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "config/settings.h"

/// The standard streams, for the commands that run once.
namespace trimtab::cli {

void print(std::string_view text);
/// One line on standard error.
void complain(std::string_view message);

/// Complains of each problem, if there are any.
std::optional<config::Settings> load_or_complain(const std::vector<std::filesystem::path>& paths);

}  // namespace trimtab::cli
