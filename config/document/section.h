#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/document/key_log.h"
#include "config/document/problem.h"
#include "config/document/value.h"
#include "core/enum.h"
#include "core/memory/small_vector.h"
#include "core/notation/duration.h"
#include "core/result.h"

namespace trimtab::config {

/// One table of the configuration, which may be spread over several files and lie on top of `[defaults]`.
///
/// A getter returns nothing for a key that is absent, unset with `false`, or wrong; the last it reports.
/// Asking for a key is what makes it valid, so `finish` can report all the others.
class Section {
 public:
  /// The top of `documents`, which add up and have to outlast it. `place` is blamed for what none has.
  Section(std::span<const Table> documents, Place place, Problems& problems);

  /// This table, with the keys of `defaults` beneath its own.
  Section over(const Section& defaults) const;
  /// This table, in which those keys have no default.
  Section without_defaults(std::initializer_list<std::string_view> keys) const;
  /// This table, where nothing is required: for checking `[defaults]` by itself.
  Section partial() const;

  /// From now on, the getters of this table and of those in it add their keys to `log`.
  void log_keys(KeyLog& log) { log_ = &log; }

  bool has(std::string_view key);
  bool has_own(std::string_view key);
  bool is_table(std::string_view key);
  bool is_array(std::string_view key);
  bool is_unset(std::string_view key) const;
  std::vector<std::string_view> keys() const;
  /// What it is made of, for a reader that comes later.
  std::vector<Table> copy_tables() const;

  bool flag(std::string_view key);
  std::optional<std::string> text(std::string_view key);
  /// A string, or an array of them.
  std::vector<std::string> texts(std::string_view key);
  /// The same, or a whole number, `true` or `false` as it is written.
  std::vector<std::string> words(std::string_view key);
  /// Relative to the file that holds it.
  std::optional<std::filesystem::path> path(std::string_view key);
  /// One, or an array of them.
  std::vector<std::filesystem::path> paths(std::string_view key);
  std::optional<int> integer(std::string_view key, int lowest, int highest);
  /// A finite one.
  std::optional<double> number(std::string_view key);
  /// A finite one that is above `limit`.
  std::optional<double> number_above(std::string_view key, double limit);
  std::optional<std::pair<double, double>> range(std::string_view key);
  std::optional<Duration> duration(std::string_view key, Duration shortest = {},
                                   Duration longest = Duration::max());

  std::optional<std::size_t> choice_index(std::string_view key, std::span<const std::string_view> names);

  /// `names` lists the enumeration's values in order.
  template <typename Enumeration>
  std::optional<Enumeration> choice(std::string_view key, std::initializer_list<std::string_view> names) {
    const auto index = choice_index(key, names);
    return index ? std::optional(static_cast<Enumeration>(*index)) : std::nullopt;
  }

  template <DescribedEnum Enumeration>
  std::optional<Enumeration> choice(std::string_view key) {
    const auto index = choice_index(key, enum_names<Enumeration>);
    return index ? std::optional(static_cast<Enumeration>(*index)) : std::nullopt;
  }

  template <typename Parsed>
  std::optional<Parsed> parsed(std::string_view key, Result<Parsed> (*parse)(std::string_view)) {
    const auto source = text(key);
    if (!source) {
      return std::nullopt;
    }
    auto value = parse(*source);
    if (!value) {
      report(key, fmt::format("`{}`: {}", key, value.error().message));
      return std::nullopt;
    }
    return std::move(*value);
  }

  /// An array of some of `names`, in any letter case. Gives their indices.
  std::optional<std::vector<std::size_t>> choices(std::string_view key,
                                                  std::span<const std::string_view> names);

  /// Empty if the key is absent.
  Section table(std::string_view key);
  /// An array of tables. Those of several files add up.
  std::vector<Section> tables(std::string_view key);

  /// Reports each of `keys` that is absent.
  void require(std::initializer_list<std::string_view> keys);
  void report_missing(std::string message);
  /// At the key's value, or at the table if it has none.
  void report(std::string_view key, std::string message);
  /// Reports a key that would have no effect, as "`key` needs ...", unless it is a default for other targets
  /// too.
  void report_unused(std::string_view key, std::string_view needs);
  /// Reports its own keys that nobody has asked for by now.
  void finish();

  const Place& place() const { return place_; }
  /// Of the key's value, or of the table if it has none.
  const Place& place_of(std::string_view key);

 private:
  struct Layer {
    const Table* table;
    /// Comes from `[defaults]`, and gives way to the layers that do not.
    bool inherited = false;
  };
  struct Found {
    const Value* value;
    bool inherited;
  };

  SmallVector<Found, 2> find_all(std::string_view key);
  const Value* find(std::string_view key);

  /// The first getter that asks for a key has the say.
  void log(std::string_view key, const KeyType& type, std::span<const std::string_view> names = {}) const;
  void pass_log_on(std::string_view key, Section& inner) const;
  std::nullopt_t reject(const Value& value, std::string_view key, std::string_view wanted);

  std::vector<Layer> layers_;
  Place place_;
  Problems* problems_;
  /// The keys that were asked for, some more than once, until `finish`.
  std::vector<std::string_view> known_;
  std::vector<std::string_view> not_inherited_;
  KeyLog* log_ = nullptr;
  /// Only with a log: this table's, with a closing dot.
  std::string path_;
  bool partial_ = false;
  bool finished_ = false;
};

}  // namespace trimtab::config
