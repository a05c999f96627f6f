#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "config/document/problem.h"
#include "config/document/value.h"

namespace trimtab::config {

/// A target's key that an Autoscaler may have too. One that is not listed is out of a team's reach. What it
/// takes is for the target's schema to say.
struct SpecKey {
  enum class Form : std::uint8_t {
    plain,
    /// `false` turns it off.
    plain_or_false,
    table,
    /// A query, which may be just its text; or a table that may be just `true`.
    table_or_text,
    list_of_tables,
    /// Its own keys are the user's names.
    map_of_tables,
    map_of_texts,
  };
  /// A rule in the Common Expression Language, for the API server.
  struct Check {
    std::string_view rule;
    std::string_view message;
  };

  /// As in TOML.
  std::string_view key;
  std::string_view description;
  Form form = Form::plain;
  std::vector<SpecKey> inner;
  std::vector<Check> checks;
  bool is_required = false;
  /// Where that is not just the key in camel case.
  std::string_view own_field;

  std::string field() const;
};

/// Of each list, and of each map.
inline constexpr std::size_t most_entries_in_spec = 32;
inline constexpr std::size_t longest_text_in_spec = 8192;

/// The whole of `spec`, but for `scaleTargetRef` and `mode`.
const SpecKey& spec_keys();

/// `per_replica` gives `perReplica`.
std::string camel_case(std::string_view key);

enum class Spelling : std::uint8_t { fields, keys };

/// The members of `table` that are listed in `known`, under their TOML keys. It reports the others, but for
/// those that are `elsewhere`.
Table listed_members(const Table& table, const SpecKey& known, Spelling spelling, Problems& problems,
                     const std::vector<std::string_view>& elsewhere = {});

}  // namespace trimtab::config
