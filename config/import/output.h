#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "config/import/draft.h"

namespace trimtab::config {

enum class ImportFormat : std::uint8_t { yaml, toml };

/// A note names a key of Trimtab's as `{on_empty}`, which this spells as the format does.
std::string spell_note(const std::string& note, ImportFormat format);

/// In both formats, on as many lines as it takes.
std::string comment(const std::string& note, ImportFormat format, std::string_view indent = "");

/// An Autoscaler in the mode `Shadow`.
std::string as_yaml(const DraftTarget& target);

/// A `[[target]]` that is a shadow.
std::string as_toml(const DraftTarget& target);
/// The keys of a table, and then its lists. `path` is empty for the top of the file.
std::string as_toml(const Draft& table, const std::string& path);

}  // namespace trimtab::config
