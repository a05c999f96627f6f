#include "query/join.h"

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

}  // namespace

rules::Answer join_series(const Reply& reply, const std::optional<rules::Join>& each) {
  if (!reply) {
    return rules::Answer(reply.error());
  }
  rules::Answer answer(each, reply->size());
  for (std::size_t index = 0; index < reply->size(); ++index) {
    const InstantVector::Series series = (*reply)[index];
    const std::string_view name = each ? series.label(each->name_label) : "";
    const std::string_view name_space =
        each && each->namespace_label ? series.label(*each->namespace_label) : "";
    if (!each || (is_name(name) && (!each->namespace_label || is_name(name_space)))) {
      answer.add(name_space, name, series.value);
    }
  }
  if (each && answer.groups().empty() && reply->size() > 0) {
    return rules::Answer(no_series_joined(reply->size(), *each));
  }
  return answer;
}

}  // namespace trimtab::query
