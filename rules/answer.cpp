#include "rules/answer.h"

namespace trimtab::rules {

Answer::Answer(const std::optional<Join>& each, std::size_t expected_series)
    : by_name_(each.has_value()), by_namespace_(each && each->namespace_label) {
  groups_.reserve(by_name_ ? expected_series : 1);
}

void Answer::add(std::string_view name_space, std::string_view name, double value) {
  const Key parts = key(name_space, name);
  groups_[TargetId{std::string(parts.name_space), std::string(parts.name)}].push_back(value);
}

std::span<const double> Answer::values_for(const TargetId& target) const {
  const auto group = groups_.find(key(target.name_space, target.name));
  return group == groups_.end() ? std::span<const double>() : group->second;
}

void Answer::add_text(std::string_view name_space, std::string_view name, Text text) {
  add(name_space, name, text.value);
  const Key parts = key(name_space, name);
  texts_[TargetId{std::string(parts.name_space), std::string(parts.name)}].push_back(std::move(text));
}

std::span<const Answer::Text> Answer::texts_for(const TargetId& target) const {
  const auto group = texts_.find(key(target.name_space, target.name));
  return group == texts_.end() ? std::span<const Text>() : group->second;
}

std::span<const double> Answer::values_of(const Labels& labels) const {
  const auto found = series_.find(labels);
  return found == series_.end() ? std::span<const double>() : found->second;
}

Answer::Key Answer::key(std::string_view name_space, std::string_view name) const {
  return {by_namespace_ ? name_space : "", by_name_ ? name : ""};
}

}  // namespace trimtab::rules
