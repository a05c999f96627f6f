#include "config/document/place.h"

#include <tuple>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::config {

Place::Place(std::string origin) : names_(std::make_shared<const Names>(Names{std::move(origin), ""})) {}

Place Place::at(std::uint32_t line, std::uint32_t column) const {
  Place place = *this;
  place.line_ = line;
  place.column_ = column;
  return place;
}

Place Place::field(std::string_view key) const {
  const std::string& path = names().field_path;
  return with_field_path(fmt::format("{}{}{}", path, path.empty() ? "" : ".", printable(key)));
}

Place Place::element(std::size_t index) const {
  return with_field_path(fmt::format("{}[{}]", names().field_path, index));
}

std::string Place::text() const {
  return line_ == 0 ? reference() : fmt::format("{}:{}", reference(), column_);
}

std::string Place::reference() const {
  const auto& [origin, field_path] = names();
  if (line_ != 0) {
    return fmt::format("{}:{}", origin, line_);
  }
  return field_path.empty() || origin.empty() ? origin + field_path
                                              : fmt::format("{}: {}", origin, field_path);
}

std::filesystem::path Place::folder() const {
  return line_ == 0 ? std::filesystem::path() : std::filesystem::path(names().origin).parent_path();
}

std::strong_ordering Place::operator<=>(const Place& other) const {
  const auto rank = [](const Place& place) {
    return std::tie(place.names().origin, place.line_, place.column_, place.names().field_path);
  };
  return rank(*this) <=> rank(other);
}

const Place::Names& Place::names() const {
  static const Names none;
  return names_ ? *names_ : none;
}

Place Place::with_field_path(std::string path) const {
  Place place;
  place.names_ = std::make_shared<const Names>(Names{names().origin, std::move(path)});
  return place;
}

}  // namespace trimtab::config
