#include "core/file.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include <sys/stat.h>

namespace trimtab {
namespace {

constexpr std::size_t largest_file = 16 * mebibyte;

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
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > largest_file) {
    return fail("{}: larger than {} MiB", path.string(), largest_file / mebibyte);
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    return system_failure(path);
  }
  std::string content(size, '\0');
  if (!file.read(content.data(), status.st_size)) {
    return fail("{}: could not be read to its end", path.string());
  }
  return content;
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
