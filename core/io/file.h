#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/result.h"

namespace trimtab {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// The whole of a regular file of at most 16 MiB. The error starts with the path.
Result<std::string> read_file(const std::filesystem::path& path);

/// The same up to another limit, and from a pipe too.
Result<std::string> read_stream(const std::filesystem::path& path, std::size_t limit);

Result<void> write_file(const std::filesystem::path& path, std::string_view content);

/// A file's text without its byte-order mark, and converted if that says UTF-16.
std::string to_utf8(std::string_view bytes);

/// Differs whenever the file that `path` leads to was written, replaced or removed.
std::string file_stamp(const std::filesystem::path& path);

}  // namespace trimtab
