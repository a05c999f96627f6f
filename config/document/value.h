#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "config/document/place.h"

/// A document as plain values, whatever format it was written in.
namespace trimtab::config {

struct Value;
struct Member;

using Array = std::vector<Value>;

class Table {
 public:
  Table() = default;
  /// Their keys have to differ.
  explicit Table(std::vector<Member> members);

  /// Null if the key is absent.
  const Value* find(std::string_view key) const;
  /// In the order of their keys.
  const std::vector<Member>& members() const { return members_; }

 private:
  std::vector<Member> members_;
};

/// A value of a type that the format has and no key takes.
struct Unsupported {
  /// A literal for messages, such as "a date or time".
  std::string_view description;
};

struct Value {
  using Content = std::variant<Unsupported, bool, std::int64_t, double, std::string, Array, Table>;

  Content content;
  Place place;

  template <typename Type>
  bool is() const {
    return std::holds_alternative<Type>(content);
  }
  /// Null if it is of another type.
  template <typename Type>
  const Type* as() const {
    return std::get_if<Type>(&content);
  }
};

struct Member {
  std::string key;
  Place key_place;
  Value value;
};

/// For a message: `the string "a"`, `2.0`, `a table`.
std::string describe(const Value& value);

/// Null if `value` is no table, or lacks one of the keys, which each lie in the one before.
const Value* member_at(const Value& value, std::initializer_list<std::string_view> keys);
/// Empty unless that is a string.
std::string text_at(const Value& value, std::initializer_list<std::string_view> keys);

}  // namespace trimtab::config
