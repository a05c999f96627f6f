#include "core/io/file.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>

#include <boost/locale/encoding_utf.hpp>
#include <sys/stat.h>

namespace trimtab {
namespace {

constexpr std::size_t largest_file = 16 * mebibyte;

/// Windows PowerShell and Notepad's "Unicode" write UTF-16.
std::optional<std::string> from_utf16(std::string_view bytes) {
  const bool little_endian = bytes.starts_with("\xff\xfe");
  if ((!little_endian && !bytes.starts_with("\xfe\xff")) || bytes.size() % 2 != 0) {
    return std::nullopt;
  }
  std::u16string units;
  for (std::size_t index = 2; index < bytes.size(); index += 2) {
    const auto first = static_cast<unsigned char>(bytes[index]);
    const auto second = static_cast<unsigned char>(bytes[index + 1]);
    units += static_cast<char16_t>(little_endian ? (second << 8) | first : (first << 8) | second);
  }
  try {
    return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    return std::nullopt;
  }
}

tl::unexpected<Error> too_large(const std::filesystem::path& path, std::size_t limit) {
  return fail("{}: larger than {} MiB", path.string(), limit / mebibyte);
}

tl::unexpected<Error> system_failure(const std::filesystem::path& path) {
  return fail("{}: {}", path.string(), std::generic_category().message(errno));
}

}  // namespace

Result<std::string> read_file(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) {
    return system_failure(path);
  }
  // A pipe could block for ever, and could not be read again on a reload.
  if (!S_ISREG(status.st_mode)) {
    return fail("{}: not a regular file", path.string());
  }
  return read_stream(path, largest_file);
}

Result<std::string> read_stream(const std::filesystem::path& path, std::size_t limit) {
  std::error_code error;
  if (const auto size = std::filesystem::file_size(path, error); !error && size > limit) {
    return too_large(path, limit);
  }
  std::ifstream file(path, std::ios::binary);
  std::string content;
  std::array<char, 16384> block{};
  while (file && content.size() <= limit) {
    file.read(block.data(), block.size());
    content.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (content.size() > limit) {
    return too_large(path, limit);
  }
  if (!file.eof()) {
    return system_failure(path);
  }
  return content;
}

Result<void> write_file(const std::filesystem::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << content << std::flush)) {
    return system_failure(path);
  }
  return {};
}

std::string to_utf8(std::string_view bytes) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return from_utf16(bytes).value_or(std::string(bytes.substr(bytes.starts_with(mark) ? mark.size() : 0)));
}

std::string file_stamp(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) {
    return fmt::format("{} missing;", path.string());
  }
  return fmt::format("{} {} {} {} {}.{};", path.string(), status.st_dev, status.st_ino, status.st_size,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace trimtab
