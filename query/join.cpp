#include "query/join.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/text.h"
#include "query/double_scrapes.h"

namespace trimtab::query {
namespace {

bool is_name(std::string_view text) {
  return !text.empty() && text.size() <= longest_name;
}

Fault no_series_joined(std::size_t series, const rules::Join& each) {
  std::vector<std::string> labels;
  if (!each.name_label.empty()) {
    labels.push_back(quote(each.name_label));
  }
  if (each.namespace_label) {
    labels.push_back(quote(*each.namespace_label));
  }
  for (const auto& [label, workload_label] : each.labels) {
    labels.push_back(quote(label));
  }
  return {FaultKind::empty, fmt::format("the result has {} series, but none with the {} {}", series,
                                        labels.size() > 1 ? "labels" : "label", join(labels, " and "))};
}

/// None if the series lacks one of the join's labels. The name may point into `storage`.
std::optional<rules::NamePair> identify(const InstantVector::Series& series, const rules::Join& each,
                                        std::string& storage) {
  const std::string_view name = each.name_label.empty() ? "" : series.label(each.name_label);
  const std::string_view name_space = each.namespace_label ? series.label(*each.namespace_label) : "";
  if ((!each.name_label.empty() && !is_name(name)) || (each.namespace_label && !is_name(name_space))) {
    return std::nullopt;
  }
  if (each.labels.empty()) {
    return rules::NamePair(name_space, name);
  }
  storage = name;
  for (const auto& [label, workload_label] : each.labels) {
    const std::string_view value = series.label(label);
    if (!is_name(value)) {
      return std::nullopt;
    }
    rules::Join::extend(storage, value);
  }
  return rules::NamePair(name_space, storage);
}

/// Version 3 of Prometheus allows names that an exporter of the classic text format may not use.
std::string exportable(std::string_view name) {
  std::string result(name == "record" ? "exported_record" : name);
  std::ranges::replace_if(result, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return is_prometheus_label_name(result) ? result : "label_" + result;
}

bool is_exported(const Label& label) {
  return !label.name.starts_with("__") && !label.value.empty();
}

void pack_exported_labels(const InstantVector::Series& series, std::string& packed) {
  std::string_view last;
  for (const Label& label : series.labels | std::views::filter(is_exported)) {
    // Prometheus sorts them, so this is rare.
    if (label.name <= std::exchange(last, label.name) || label.name == "record" ||
        !is_prometheus_label_name(label.name)) {
      Labels labels;
      for (const auto& [name, value] : series.labels | std::views::filter(is_exported)) {
        labels.emplace(exportable(name), value);
      }
      packed = pack_labels(labels);
      return;
    }
    pack_label(packed, label.name, label.value);
  }
}

std::string_view pod_label_of(const rules::SeriesGrouping& grouping) {
  return grouping.each && grouping.each->by_pod ? std::string_view(grouping.each->name_label) : "pod";
}

}  // namespace

void Joiner::add_with_labels(const InstantVector::Series& series) {
  key_.clear();
  if (grouping_.series == rules::SeriesGrouping::Series::apart) {
    pack_exported_labels(series, key_);
  }
  answer_.add_series(key_, series.value);
}

void Joiner::add_to_target(const InstantVector::Series& series) {
  const auto target = grouping_.each ? identify(series, *grouping_.each, key_) : rules::NamePair();
  if (!target) {
    return;
  }
  has_joined_ = true;
  if (const std::string_view text = grouping_.text_label ? series.label(*grouping_.text_label) : "";
      is_name(text)) {
    answer_.add_text(target->first, target->second, {std::string(text), series.value});
  } else if (!grouping_.text_label || grouping_.of_pods) {
    answer_.add(target->first, target->second, series.value);
  }
}

void Joiner::add(const InstantVector& vector) {
  const std::vector<bool> doubles = grouping_.of_pods && !grouping_.series
                                        ? doubled_series(vector, pod_label_of(grouping_))
                                        : std::vector<bool>();
  for (std::size_t index = 0; index < vector.size(); ++index) {
    if (grouping_.series) {
      add_with_labels(vector[index]);
    } else if (doubles.empty() || !doubles[index]) {
      add_to_target(vector[index]);
    }
  }
  series_ += vector.size();
}

rules::Answer Joiner::finish(const Reply& rest, rules::Answer::Order& order) && {
  const Fault* fault = fault_of(rest);
  if (!rest || (fault != nullptr && grouping_.series)) {
    return rules::Answer(*fault);
  }
  add(*rest);
  rules::Answer answer = grouping_.each && !grouping_.series && !has_joined_ && series_ > 0
                             ? rules::Answer(no_series_joined(series_, *grouping_.each))
                             : std::move(answer_).build(order);
  if (fault != nullptr) {
    answer.mark_partial(*fault);
  }
  return answer;
}

bool RequestJoiner::takes_slices(const Plan::Request& request) {
  return std::ranges::none_of(request.groupings, [](const Plan::Grouping& each) { return each.how.of_pods; });
}

void RequestJoiner::add_slice(const InstantVector& slice, const Plan::Request& request) {
  for (std::size_t index = 0; index < request.groupings.size(); ++index) {
    if (index == joiners_.size()) {
      joiners_.emplace_back(request.groupings[index].how);
    }
    if (request.groupings[index].references > 0) {
      joiners_[index].add(slice);
    }
  }
}

std::vector<rules::Answer> RequestJoiner::finish(const Reply& reply, const Plan::Request& request) {
  const std::size_t sliced = reply && reply->in_slices > 0 ? joiners_.size() : 0;
  std::vector<rules::Answer> answers(request.groupings.size());
  orders_.resize(answers.size());
  for (std::size_t index = 0; index < answers.size(); ++index) {
    if (const auto& [how, references] = request.groupings[index]; references > 0) {
      answers[index] =
          (index < sliced ? std::move(joiners_[index]) : Joiner(how)).finish(reply, orders_[index]);
    }
  }
  drop_slices();
  return answers;
}

}  // namespace trimtab::query
