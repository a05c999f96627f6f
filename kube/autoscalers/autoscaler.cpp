#include "kube/autoscalers/autoscaler.h"

#include <algorithm>
#include <cmath>

#include <boost/json.hpp>

#include "core/names.h"
#include "kube/json_view.h"
#include "kube/watch/object.h"
#include "rules/target/annotations.h"

namespace trimtab::kube {
namespace {

namespace json = boost::json;

std::string within_limit(std::string spec) {
  return spec.size() <= longest_spec ? std::move(spec) : "";
}

AutoscalerStatus read_status(const JsonView& written) {
  AutoscalerStatus status{.observed_generation = written["observedGeneration"].integer().value_or(0),
                          .desired = written["desiredReplicas"].count(),
                          .current = written["currentReplicas"].count(),
                          .reason = written["reason"].string(),
                          .last_good_spec = within_limit(written["lastGoodSpec"].string())};
  written["conditions"].for_each_item([&](const JsonView& condition) {
    status.conditions.push_back({condition["type"].string(), condition["status"].text() == "True",
                                 condition["reason"].string(), condition["message"].string(),
                                 condition["lastTransitionTime"].string()});
  });
  if (const JsonView shadow = written["shadow"]; shadow.exists()) {
    status.shadow = {parse_duration(shadow["comparedFor"].text()).value_or(Duration::zero())};
  }
  return status;
}

json::value or_null(const std::optional<Replicas>& count) {
  return count ? json::value(*count) : nullptr;
}

json::value or_null(const std::string& text) {
  return text.empty() ? nullptr : json::value(text);
}

std::string in_seconds(Duration span) {
  return format_duration(std::chrono::floor<std::chrono::seconds>(span));
}

json::object side_json(const ShadowReport::Side& side) {
  return {{"replicaHours", std::round(side.replica_hours * 1000) / 1000},
          {"changes", side.changes},
          {"higherFor", in_seconds(side.higher_for)},
          {"higherByUpTo", side.most_above}};
}

json::value or_null(const std::optional<ShadowReport>& report) {
  if (!report) {
    return nullptr;
  }
  return json::object{{"comparedFor", in_seconds(report->length)},
                      {"own", side_json(report->own)},
                      {"real", side_json(report->real)}};
}

}  // namespace

const Condition* AutoscalerStatus::condition(std::string_view type) const {
  const auto found = std::ranges::find(conditions, type, &Condition::type);
  return found != conditions.end() ? &*found : nullptr;
}

AutoscalerObject read_autoscaler_object(const JsonView& object) {
  const JsonView metadata = object["metadata"];
  AutoscalerObject read{.id = {metadata["namespace"].string(), metadata["name"].string()},
                        .uid = metadata["uid"].string(),
                        .created = parse_rfc3339(metadata["creationTimestamp"].text()).value_or(WallTime()),
                        .generation = metadata["generation"].integer().value_or(0),
                        .spec = within_limit(object["spec"].minified()),
                        .status = read_status(object["status"]),
                        .is_being_deleted = metadata["deletionTimestamp"].exists()};
  metadata["annotations"].for_each_member([&](std::string_view key, const JsonView& value) {
    if (key.starts_with(rules::annotation_prefix)) {
      read.annotations.emplace(key, value.text());
    }
  });
  return read;
}

std::string status_patch(const std::string& uid, const AutoscalerStatus& status) {
  json::array conditions;
  for (const Condition& condition : status.conditions) {
    conditions.push_back(json::object{{"type", condition.type},
                                      {"status", condition.is_true ? "True" : "False"},
                                      {"reason", condition.reason},
                                      {"message", condition.message},
                                      {"observedGeneration", status.observed_generation},
                                      {"lastTransitionTime", condition.since}});
  }
  return json::serialize(
      json::object{{"metadata", json::object{{"uid", uid}}},
                   {"status", json::object{{"observedGeneration", status.observed_generation},
                                           {"desiredReplicas", or_null(status.desired)},
                                           {"currentReplicas", or_null(status.current)},
                                           {"reason", or_null(status.reason)},
                                           {"message", or_null(status.message)},
                                           {"lastGoodSpec", or_null(status.last_good_spec)},
                                           {"shadow", or_null(status.shadow)},
                                           {"conditions", std::move(conditions)}}}});
}

std::string autoscalers_path(const std::string& name_space) {
  return Resource{.root = fmt::format("/apis/{}/{}", autoscaler_group, autoscaler_version),
                  .plural = std::string(autoscaler_plural)}
      .path(name_space);
}

}  // namespace trimtab::kube
