#include "config/document/files.h"

#include <algorithm>

#include "core/io/file.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_folder = 16 * mebibyte;

Result<std::vector<fs::path>> list_files(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) {
    return std::vector{path};
  }
  std::vector<fs::path> files;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    // Hidden names are editors' lock files and a ConfigMap's own folders.
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.') && lower_case(name).ends_with(".toml")) {
      files.push_back(entry->path());
    }
  }
  if (error || files.empty()) {
    return fail("{}: {}", path.string(), error ? error.message() : "the folder has no *.toml file");
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

tl::expected<std::vector<SourceFile>, Problems> read_files(const fs::path& path) {
  const auto paths = list_files(path);
  if (!paths) {
    return tl::unexpected(Problems{{.message = paths.error().message}});
  }
  std::vector<SourceFile> files;
  Problems problems;
  std::size_t size = 0;
  for (const fs::path& file : *paths) {
    if (auto content = read_file(file)) {
      size += content->size();
      if (size > largest_folder) {
        return tl::unexpected(Problems{{.message = fmt::format("{}: its files add up to more than {} MiB",
                                                               path.string(), largest_folder / mebibyte)}});
      }
      files.push_back({file.string(), std::move(*content)});
    } else {
      problems.insert({.message = content.error().message});
    }
  }
  if (!problems.empty()) {
    return tl::unexpected(std::move(problems));
  }
  return files;
}

std::string files_stamp(const fs::path& path) {
  std::string stamp;
  for (const fs::path& file : list_files(path).value_or(std::vector<fs::path>{})) {
    stamp += file_stamp(file);
  }
  return stamp;
}

}  // namespace trimtab::config
