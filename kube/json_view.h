#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <simdjson.h>

#include "core/replicas.h"

namespace trimtab::kube {

/// A place in a JSON document, which need not exist. What is missing or of another type reads as nothing.
class JsonView {
 public:
  using Element = simdjson::simdjson_result<simdjson::dom::element>;

  explicit JsonView(Element element) : element_(std::move(element)) {}
  /// It lasts until the parser's next document.
  static JsonView parse(simdjson::dom::parser& parser, std::string_view text) {
    return JsonView(parser.parse(text.data(), text.size()));
  }

  JsonView operator[](std::string_view key) const { return JsonView(element_[key]); }
  /// By a JSON pointer, such as `/spec/replicas`.
  JsonView at(std::string_view pointer) const { return JsonView(element_.at_pointer(pointer)); }

  bool exists() const { return element_.error() == simdjson::SUCCESS && !element_.is_null(); }
  std::string_view text() const { return as<std::string_view>().value_or(""); }
  std::string string() const { return std::string(text()); }
  /// As JSON without blanks; empty if it does not exist.
  std::string minified() const { return exists() ? simdjson::minify(element_.value_unsafe()) : ""; }
  std::optional<bool> flag() const { return as<bool>(); }
  std::optional<std::int64_t> integer() const { return as<std::int64_t>(); }
  std::optional<Replicas> count() const {
    const auto value = integer();
    return value && *value >= 0 && *value <= std::numeric_limits<Replicas>::max()
               ? std::optional(static_cast<Replicas>(*value))
               : std::nullopt;
  }

  void for_each_item(const auto& visit) const {
    if (const auto items = as<simdjson::dom::array>()) {
      for (const simdjson::dom::element item : *items) {
        visit(JsonView(simdjson::dom::element(item)));
      }
    }
  }
  void for_each_member(const auto& visit) const {
    if (const auto members = as<simdjson::dom::object>()) {
      for (const auto [key, value] : *members) {
        visit(key, JsonView(simdjson::dom::element(value)));
      }
    }
  }
  /// The first item of an array whose member `key` is that text.
  JsonView item_with(std::string_view key, std::string_view wanted) const {
    JsonView found(simdjson::NO_SUCH_FIELD);
    for_each_item([&](const JsonView& item) {
      if (!found.exists() && item[key].text() == wanted) {
        found = item;
      }
    });
    return found;
  }

 private:
  template <typename Value>
  std::optional<Value> as() const {
    Value value{};
    return element_.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  }

  Element element_;
};

}  // namespace trimtab::kube
