#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "config/document/files.h"
#include "config/document/problem.h"
#include "config/document/value.h"
#include "config/settings.h"

namespace trimtab::config {

using Loaded = tl::expected<Settings, Problems>;

/// From a file, or from a folder whose `*.toml` files add up. Gives every problem at once. `on_read` sees
/// the files before they are parsed.
Loaded load(
    const std::filesystem::path& path,
    const std::function<void(std::span<const SourceFile>)>& on_read = [](auto /*files*/) {});

/// The same from text. `origin` is blamed for what no file has.
Loaded parse(std::span<const SourceFile> files, const std::string& origin);

/// The same from documents of any format.
Loaded check(std::span<const Table> documents, const Place& origin);

}  // namespace trimtab::config
