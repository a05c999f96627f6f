#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace trimtab::config {

/// Where something was written: in a file at a line, or in an object at a field. Every value of a document
/// has one, so it is small and cheap to copy.
class Place {
 public:
  Place() = default;
  /// A whole file or object.
  explicit Place(std::string origin);

  /// In this file. Both count from 1.
  Place at(std::uint32_t line, std::uint32_t column) const;
  /// Below this object or field.
  Place field(std::string_view key) const;
  Place element(std::size_t index) const;

  /// `file:line:column`, or `object: spec.signal[0].query`. Empty for no place.
  std::string text() const;
  /// The same without the column, for a message that points to another place.
  std::string reference() const;
  /// What a relative path that is written here starts from.
  std::filesystem::path folder() const;

  std::strong_ordering operator<=>(const Place& other) const;
  bool operator==(const Place& other) const { return std::is_eq(*this <=> other); }

 private:
  struct Names {
    std::string origin;
    std::string field_path;
  };

  const Names& names() const;
  Place with_field_path(std::string path) const;

  std::shared_ptr<const Names> names_;
  std::uint32_t line_ = 0;
  std::uint32_t column_ = 0;
};

}  // namespace trimtab::config
