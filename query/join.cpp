#include "query/join.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::query {
namespace {

bool is_name(std::string_view text) {
  return !text.empty() && text.size() <= longest_name;
}

breaker::Fault no_series_joined(std::size_t series, const rules::Join& each) {
  const std::string labels = each.namespace_label ? fmt::format("labels {} and {}", quote(each.name_label),
                                                                quote(*each.namespace_label))
                                                  : "label " + quote(each.name_label);
  return {breaker::FaultKind::empty,
          fmt::format("the result has {} series, but none with the {}", series, labels)};
}

/// Version 3 of Prometheus allows names that an exporter of the classic text format may not use.
std::string exportable(std::string_view name) {
  std::string result(name == "record" ? "exported_record" : name);
  std::ranges::replace_if(result, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return is_prometheus_label_name(result) ? result : "label_" + result;
}

rules::Answer whole_series(const InstantVector& vector, rules::View::Series kept) {
  rules::Answer answer(std::nullopt);
  for (std::size_t index = 0; index < vector.size(); ++index) {
    Labels labels;
    for (const auto& [name, value] : vector[index].labels) {
      if (kept == rules::View::Series::apart && !name.starts_with("__") && !value.empty()) {
        labels.emplace(exportable(name), value);
      }
    }
    answer.add_series(std::move(labels), vector[index].value);
  }
  return answer;
}

rules::Answer by_target(const InstantVector& vector, const rules::View& view) {
  const std::optional<rules::Join>& each = view.each;
  rules::Answer answer(each, vector.size());
  bool joined = false;
  for (std::size_t index = 0; index < vector.size(); ++index) {
    const InstantVector::Series series = vector[index];
    const std::string_view name = each ? series.label(each->name_label) : "";
    const std::string_view name_space =
        each && each->namespace_label ? series.label(*each->namespace_label) : "";
    if (each && (!is_name(name) || (each->namespace_label && !is_name(name_space)))) {
      continue;
    }
    joined = true;
    if (!view.text_label) {
      answer.add(name_space, name, series.value);
    } else if (const std::string_view text = series.label(*view.text_label); is_name(text)) {
      answer.add_text(name_space, name, {std::string(text), series.value});
    }
  }
  if (each && !joined && vector.size() > 0) {
    return rules::Answer(no_series_joined(vector.size(), *each));
  }
  return answer;
}

}  // namespace

rules::Answer join_series(const Reply& reply, const rules::View& view) {
  if (!reply) {
    return rules::Answer(reply.error());
  }
  return view.series ? whole_series(*reply, *view.series) : by_target(*reply, view);
}

}  // namespace trimtab::query
