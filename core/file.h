#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "core/result.h"

namespace trimtab {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// The whole of a regular file of at most 16 MiB. The error starts with the path.
Result<std::string> read_file(const std::filesystem::path& path);

/// Differs whenever the file that `path` leads to was written, replaced or removed.
std::string file_stamp(const std::filesystem::path& path);

}  // namespace trimtab
