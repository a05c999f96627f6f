#include "exporter/external_value.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/selector.h"
#include "core/text.h"
#include "exporter/discovery.h"
#include "exporter/status.h"
#include "render/names.h"

namespace trimtab::exporter {
namespace {

namespace json = boost::json;
using rules::Decision;

Labels labels_of(const Decision& decision) {
  Labels labels = decision.rule->labels;
  labels.emplace(render::target_label, decision.target.name);
  labels.emplace(render::namespace_label, decision.target.name_space);
  return labels;
}

/// At most two: that is enough to know that there are too many.
std::vector<const Decision*> select(const rules::Snapshot& snapshot, const std::string& name_space,
                                    const Selector& selector) {
  std::vector<const Decision*> matches;
  const auto consider = [&](const Decision* decision) {
    if (decision != nullptr && matches.size() < 2 && selector.matches(labels_of(*decision))) {
      matches.push_back(decision);
    }
  };
  if (const std::string* name = selector.required_value(render::target_label)) {
    consider(snapshot.find({name_space, *name}));
  } else {
    for (const auto& decision : snapshot.in_namespace(name_space)) {
      consider(decision.get());
    }
  }
  return matches;
}

net::Response value_list(const Decision& decision, Replicas desired) {
  json::object labels;
  for (const auto& [key, value] : labels_of(decision)) {
    labels[key] = value;
  }
  const json::object item{{"metricName", render::desired_metric},
                          {"metricLabels", std::move(labels)},
                          {"timestamp", format_rfc3339(decision.time.wall)},
                          {"value", std::to_string(desired)}};
  return net::json_response(
      200, json::serialize(json::object{{"kind", "ExternalMetricValueList"},
                                        {"apiVersion", fmt::format("{}/{}", api_group, api_version)},
                                        {"metadata", json::object()},
                                        {"items", json::array(1, item)}}));
}

}  // namespace

net::Response read_metric(const MetricRead& read, const Board& board, Instant now) {
  if (read.metric != render::desired_metric) {
    return status_response(Failure::not_found, fmt::format("there is no metric {}; Trimtab serves {}",
                                                           quote(read.metric), render::desired_metric));
  }
  const auto selector = Selector::parse(read.selector);
  if (!selector) {
    return status_response(Failure::bad_request, "labelSelector: " + selector.error().message);
  }
  const bool ready = board.ready();
  const auto snapshot = board.snapshot();
  const std::vector<const Decision*> matches = select(*snapshot, read.name_space, *selector);
  // A loose selector could match one target now, and miss another that is yet to be decided.
  if (!ready && (matches.empty() || selector->required_value(render::target_label) == nullptr)) {
    return status_response(Failure::unavailable, "the first cycle has not ended");
  }
  if (matches.empty()) {
    return status_response(Failure::not_found, fmt::format("no target in the namespace {} matches {}",
                                                           quote(read.name_space), quote(read.selector)));
  }
  if (matches.size() > 1) {
    return status_response(
        Failure::bad_request,
        fmt::format("the selector {} matches several targets, such as {} and {}, and an HPA would add "
                    "them up: select one with target=NAME",
                    quote(read.selector), matches[0]->target.name, matches[1]->target.name));
  }
  const auto desired = fresh_desired(*matches.front(), now);
  return desired ? value_list(*matches.front(), *desired)
                 : status_response(Failure::unavailable, desired.error().message);
}

}  // namespace trimtab::exporter
