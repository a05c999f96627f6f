#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trimtab::rules {

/// Numbers the distinct keys that it is given, from 0. It is filled and dropped in every cycle, so unlike a
/// map it allocates nothing for a key.
class KeyIndex {
 public:
  struct Key {
    std::string_view name_space;
    std::string_view name;

    bool operator==(const Key&) const = default;
  };

  explicit KeyIndex(std::size_t expected = 0);

  /// A new key's number is the `size` before.
  std::size_t add(Key key);
  std::optional<std::size_t> find(Key key) const;

  std::size_t size() const { return ends_.size(); }
  /// It lasts until the next `add`.
  Key operator[](std::size_t number) const;

 private:
  /// Offsets in `text_`.
  struct Ends {
    std::size_t name_space;
    std::size_t name;
  };

  /// The place in `table_` that has the key, or else the free one that it would take.
  std::size_t place_of(Key key) const;
  void make_room(std::size_t keys);

  std::string text_;
  std::vector<Ends> ends_;
  /// Each is a key's number plus 1, or 0. Its size is a power of two, and at least half of it is free.
  std::vector<std::uint32_t> table_;
};

}  // namespace trimtab::rules
