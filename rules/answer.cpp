#include "rules/answer.h"

namespace trimtab::rules {

Answer::Answer(const std::optional<Join>& each, std::size_t expected_series)
    : by_name_(each.has_value()),
      by_namespace_(each && each->namespace_label),
      groups_(by_name_ ? expected_series : 0) {
  values_.reserve(by_name_ ? expected_series : 0);
}

void Answer::add(std::string_view name_space, std::string_view name, double value) {
  const std::size_t group = groups_.add(key(name_space, name));
  if (group == values_.size()) {
    values_.push_back({value});
  } else if (Values& values = values_[group]; values.all.empty()) {
    values.all = {values.first, value};
  } else {
    values.all.push_back(value);
  }
}

std::span<const double> Answer::values_for(const TargetId& target) const {
  const auto group = groups_.find(key(target.name_space, target.name));
  if (!group) {
    return {};
  }
  const Values& values = values_[*group];
  return values.all.empty() ? std::span(&values.first, 1) : std::span(values.all);
}

void Answer::add_text(std::string_view name_space, std::string_view name, Text text) {
  add(name_space, name, text.value);
  texts_.resize(groups_.size());
  texts_[groups_.add(key(name_space, name))].push_back(std::move(text));
}

std::span<const Answer::Text> Answer::texts_for(const TargetId& target) const {
  const auto group = groups_.find(key(target.name_space, target.name));
  return group && *group < texts_.size() ? std::span(texts_[*group]) : std::span<const Text>();
}

std::span<const double> Answer::values_of(const Labels& labels) const {
  const auto found = series_.find(labels);
  return found == series_.end() ? std::span<const double>() : found->second;
}

KeyIndex::Key Answer::key(std::string_view name_space, std::string_view name) const {
  return {by_namespace_ ? name_space : "", by_name_ ? name : ""};
}

}  // namespace trimtab::rules
