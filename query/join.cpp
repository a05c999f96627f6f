#include "query/join.h"

#include <algorithm>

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

/// False if the series lacks one of the join's labels.
bool identify(const InstantVector::Series& series, const rules::Join& each, TargetId& key) {
  key.name = each.name_label.empty() ? "" : series.label(each.name_label);
  key.name_space = each.namespace_label ? series.label(*each.namespace_label) : "";
  bool complete =
      (each.name_label.empty() || is_name(key.name)) && (!each.namespace_label || is_name(key.name_space));
  for (const auto& [label, workload_label] : each.labels) {
    const std::string_view value = series.label(label);
    complete = complete && is_name(value);
    rules::Join::extend(key.name, value);
  }
  return complete;
}

/// Version 3 of Prometheus allows names that an exporter of the classic text format may not use.
std::string exportable(std::string_view name) {
  std::string result(name == "record" ? "exported_record" : name);
  std::ranges::replace_if(result, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return is_prometheus_label_name(result) ? result : "label_" + result;
}

rules::Answer whole_series(const InstantVector& vector, rules::SeriesGrouping::Series kept) {
  rules::Answer answer(std::nullopt);
  for (std::size_t index = 0; index < vector.size(); ++index) {
    Labels labels;
    for (const auto& [name, value] : vector[index].labels) {
      if (kept == rules::SeriesGrouping::Series::apart && !name.starts_with("__") && !value.empty()) {
        labels.emplace(exportable(name), value);
      }
    }
    answer.add_series(std::move(labels), vector[index].value);
  }
  return answer;
}

std::string_view pod_label_of(const rules::SeriesGrouping& grouping) {
  return grouping.each && grouping.each->by_pod ? std::string_view(grouping.each->name_label) : "pod";
}

void add_series(rules::Answer& answer, const TargetId& key, const InstantVector::Series& series,
                const rules::SeriesGrouping& grouping) {
  if (const std::string_view text = grouping.text_label ? series.label(*grouping.text_label) : "";
      is_name(text)) {
    answer.add_text(key.name_space, key.name, {std::string(text), series.value});
  } else if (!grouping.text_label || grouping.of_pods) {
    answer.add(key.name_space, key.name, series.value);
  }
}

rules::Answer by_target(const InstantVector& vector, const rules::SeriesGrouping& grouping) {
  const std::optional<rules::Join>& each = grouping.each;
  rules::Answer answer(each, vector.size());
  const std::vector<bool> doubles =
      grouping.of_pods ? doubled_series(vector, pod_label_of(grouping)) : std::vector<bool>();
  bool joined = false;
  TargetId key;
  for (std::size_t index = 0; index < vector.size(); ++index) {
    const InstantVector::Series series = vector[index];
    if ((!doubles.empty() && doubles[index]) || (each && !identify(series, *each, key))) {
      continue;
    }
    joined = true;
    add_series(answer, key, series, grouping);
  }
  if (each && !joined && vector.size() > 0) {
    return rules::Answer(no_series_joined(vector.size(), *each));
  }
  return answer;
}

}  // namespace

rules::Answer join_series(const Reply& reply, const rules::SeriesGrouping& grouping) {
  const Fault* fault = fault_of(reply);
  if (!reply || (fault != nullptr && grouping.series)) {
    return rules::Answer(*fault);
  }
  rules::Answer answer =
      grouping.series ? whole_series(*reply, *grouping.series) : by_target(*reply, grouping);
  if (fault != nullptr) {
    answer.mark_partial(*fault);
  }
  return answer;
}

std::vector<rules::Answer> join_series(const Reply& reply, const Plan::Request& request) {
  std::vector<rules::Answer> answers;
  answers.reserve(request.groupings.size());
  for (const auto& [how, references] : request.groupings) {
    answers.push_back(references > 0 ? join_series(reply, how) : rules::Answer(std::nullopt));
  }
  return answers;
}

}  // namespace trimtab::query
