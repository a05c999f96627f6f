#include "config/document/value.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::config {
namespace {

struct Describer {
  std::string operator()(Unsupported other) const { return std::string(other.description); }
  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  std::string operator()(std::int64_t whole) const { return std::to_string(whole); }
  std::string operator()(double number) const {
    const std::string text = std::isfinite(number) ? fmt::format("{:#}", number) : format_number(number);
    return text.ends_with('.') ? text + '0' : text;  // fmt 10 writes `2.`
  }
  std::string operator()(const std::string& text) const { return "the string " + quote(text); }
  std::string operator()(const Array& /*array*/) const { return "an array"; }
  std::string operator()(const Table& /*table*/) const { return "a table"; }
};

}  // namespace

Table::Table(std::vector<Member> members) : members_(std::move(members)) {
  if (!std::ranges::is_sorted(members_, {}, &Member::key)) {
    std::ranges::sort(members_, {}, &Member::key);
  }
}

const Value* Table::find(std::string_view key) const {
  const auto found = std::ranges::lower_bound(members_, key, std::less<>(), &Member::key);
  return found != members_.end() && found->key == key ? &found->value : nullptr;
}

std::string describe(const Value& value) {
  return std::visit(Describer(), value.content);
}

const Value* member_at(const Value& value, std::initializer_list<std::string_view> keys) {
  const Value* found = &value;
  for (const std::string_view key : keys) {
    found = found != nullptr && found->is<Table>() ? found->as<Table>()->find(key) : nullptr;
  }
  return found;
}

std::string text_at(const Value& value, std::initializer_list<std::string_view> keys) {
  const Value* found = member_at(value, keys);
  return found != nullptr && found->is<std::string>() ? *found->as<std::string>() : "";
}

}  // namespace trimtab::config
