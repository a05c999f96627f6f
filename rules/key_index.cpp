#include "rules/key_index.h"

#include <bit>
#include <functional>

namespace trimtab::rules {

KeyIndex::KeyIndex(std::size_t expected) {
  if (expected > 0) {
    ends_.reserve(expected);
    make_room(expected);
  }
}

std::size_t KeyIndex::add(Key key) {
  if (2 * (size() + 1) > table_.size()) {
    make_room(size() + 1);
  }
  std::uint32_t& entry = table_[place_of(key)];
  if (entry == 0) {
    const std::size_t middle = text_.append(key.name_space).size();
    ends_.push_back({middle, text_.append(key.name).size()});
    entry = static_cast<std::uint32_t>(size());
  }
  return entry - 1;
}

std::optional<std::size_t> KeyIndex::find(Key key) const {
  const std::uint32_t entry = table_.empty() ? 0 : table_[place_of(key)];
  return entry == 0 ? std::nullopt : std::optional<std::size_t>(entry - 1);
}

KeyIndex::Key KeyIndex::operator[](std::size_t number) const {
  const std::size_t start = number == 0 ? 0 : ends_[number - 1].name;
  const auto [middle, end] = ends_[number];
  return {{text_.data() + start, middle - start}, {text_.data() + middle, end - middle}};
}

std::size_t KeyIndex::place_of(Key key) const {
  const std::hash<std::string_view> hash;
  const std::size_t mask = table_.size() - 1;
  std::size_t place = ((hash(key.name_space) * 31) ^ hash(key.name)) & mask;
  while (table_[place] != 0 && (*this)[table_[place] - 1] != key) {
    place = (place + 1) & mask;
  }
  return place;
}

void KeyIndex::make_room(std::size_t keys) {
  table_.assign(std::bit_ceil(2 * keys), 0);
  for (std::size_t number = 0; number < size(); ++number) {
    table_[place_of((*this)[number])] = static_cast<std::uint32_t>(number + 1);
  }
}

}  // namespace trimtab::rules
