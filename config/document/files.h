#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/document/problem.h"
#include "core/result.h"

namespace trimtab::config {

struct SourceFile {
  std::string path;
  std::string content;
};

/// The file at `path`, or the `*.toml` files of that folder in the order of their names.
tl::expected<std::vector<SourceFile>, Problems> read_files(const std::filesystem::path& path);

/// Differs whenever `read_files` might give something else.
std::string files_stamp(const std::filesystem::path& path);

}  // namespace trimtab::config
