#include "kube/watch/bodies.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/names.h"
#include "core/number.h"
#include "core/text.h"
#include "kube/kinds.h"

namespace trimtab::kube {
namespace {

/// Of those that own a field, Trimtab if it is one, or else the last.
std::string manager_of(const JsonView& root, const auto& owns) {
  std::string_view found;
  root["metadata"]["managedFields"].for_each_item([&](const JsonView& entry) {
    if (found != field_manager && owns(entry["fieldsV1"])) {
      found = entry["manager"].text();
    }
  });
  return printable(found, longest_name);
}

bool owns_field(JsonView fields, std::string_view pointer) {
  for (const std::string_view key : split(pointer.substr(1), '/')) {
    fields = fields[fmt::format("f:{}", key)];
  }
  return fields.exists();
}

Replicas counter(const JsonView& status, std::string_view key) {
  return status[key].count().value_or(0);
}

// The counts are those of pods that exist, so that pods yet to be made do not pass for old ones. Revisions
// and conditions alone would not do: they tell of a rollout until every pod is ready, and under a partition
// or OnDelete for ever.
bool has_pods_to_update(const JsonView& status, const JsonView& rolling_update) {
  return counter(status, "updatedReplicas") <
         counter(status, "replicas") - counter(rolling_update, "partition");
}

bool has_condition(const JsonView& status, std::string_view type) {
  return status["conditions"].item_with("type", type)["status"].text() == "True";
}

bool is_rolling_out(Shape shape, const JsonView& spec, const JsonView& status) {
  switch (shape) {
    case Shape::deployment:
      return counter(status, "replicas") > counter(status, "updatedReplicas");
    case Shape::stateful_set:
      return status["currentRevision"].text() != status["updateRevision"].text() &&
             has_pods_to_update(status, spec["updateStrategy"]["rollingUpdate"]);
    case Shape::leader_worker_set:
      return (has_condition(status, "UpdateInProgress") || has_condition(status, "UpgradeInProgress")) &&
             has_pods_to_update(status, spec["rolloutStrategy"]["rollingUpdateConfiguration"]);
    case Shape::argo_rollout:
      return !status["stableRS"].text().empty() &&
             status["stableRS"].text() != status["currentPodHash"].text();
    default:
      return status["updatedReplicas"].exists() &&
             counter(status, "replicas") > counter(status, "updatedReplicas");
  }
}

Object read_workload(const JsonView& root, Shape shape, const Resource& resource) {
  const JsonView status = root["status"];
  Count count{root.at(resource.replicas_at).count(), counter(status, "readyReplicas"),
              is_rolling_out(shape, root["spec"], status), manager_of(root, [&](const JsonView& fields) {
                return owns_field(fields, resource.replicas_at);
              })};
  if (shape == Shape::role_adapter) {
    const JsonView reference = root["spec"]["scaleTargetRef"];
    return {.subjects = {reference["name"].string()},
            .body = Scalable{std::move(count), reference["role"].string()}};
  }
  if (shape != Shape::other) {
    count.replicas = count.replicas.value_or(1);
  } else if (!status["readyReplicas"].exists()) {
    // Of an unknown kind, silence may only mean that it does not tell.
    count.ready = count.replicas.value_or(0);
  }
  return {.body = Scalable{std::move(count)}};
}

Object read_group(const JsonView& root) {
  Roles roles;
  root["spec"]["roles"].for_each_item([&](const JsonView& spec) {
    const std::string name = spec["name"].string();
    const JsonView status = root["status"]["roleStatuses"].item_with("name", name);
    // Where the roles are one field, it has no members.
    const auto owns = [&](const JsonView& fields) {
      const JsonView list = fields["f:spec"]["f:roles"];
      bool has_members = false;
      list.for_each_member([&](std::string_view, const JsonView&) { has_members = true; });
      return has_members ? list[fmt::format(R"(k:{{"name":"{}"}})", name)]["f:replicas"].exists()
                         : list.exists();
    };
    roles.push_back({name,
                     {spec["replicas"].count().value_or(1), counter(status, "readyReplicas"),
                      is_rolling_out(Shape::other, spec, status), manager_of(root, owns)},
                     status["updatedReplicas"].count()});
  });
  return {.body = std::move(roles)};
}

/// Go's notation has fractions, as in `1.5h`, and units in any order.
std::optional<Duration> parse_go_duration(std::string_view text) {
  static constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"ns", 1e-6}, {"us", 1e-3}, {"µs", 1e-3}, {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 36e5}});
  constexpr double most_milliseconds = 1e13;
  double total = 0;
  while (!text.empty() && text != "0") {
    const auto number = take_number<double>(text);
    const auto* unit =
        std::ranges::find_if(units, [&](const auto& each) { return text.starts_with(each.first); });
    if (!number || unit == units.end()) {
      return std::nullopt;
    }
    text.remove_prefix(unit->first.size());
    total += *number * unit->second;
  }
  return total >= 0 && total <= most_milliseconds ? std::optional(Duration(static_cast<Duration::rep>(total)))
                                                  : std::nullopt;
}

/// Where that cannot be told, it is left to the controller.
WallTime end_of_scaledown_delay(const JsonView& spec, const JsonView& version) {
  const auto delay = parse_go_duration(spec["sunset"]["scaledownDelay"].text());
  if (delay == Duration::zero()) {
    return WallTime::min();
  }
  const auto since = parse_rfc3339(version["drainedSince"].text());
  return delay && since ? *since + *delay : WallTime::max();
}

Object read_versions(const JsonView& spec, const JsonView& status) {
  VersionStates states;
  const auto add = [&](const JsonView& version, std::string_view state) {
    const WallTime kept_until =
        lower_case(state) == "drained" ? end_of_scaledown_delay(spec, version) : WallTime::min();
    const auto add_deployment = [&](const JsonView& owner) {
      if (const std::string name = owner["deployment"]["name"].string(); !name.empty() && !state.empty()) {
        states.try_emplace(name, VersionState{printable(state, longest_name), kept_until});
      }
    };
    add_deployment(version);
    version["workerGroups"].for_each_item(add_deployment);
  };
  add(status["currentVersion"], status["currentVersion"]["status"].text());
  // Whatever it was before, a target cannot be promoted without a running pod.
  const std::string_view of_target = status["targetVersion"]["status"].text();
  add(status["targetVersion"],
      lower_case(of_target) == "ramping" || lower_case(of_target) == "current" ? of_target : "target");
  status["deprecatedVersions"].for_each_item(
      [&](const JsonView& version) { add(version, version["status"].text()); });
  Object object;
  for (const auto& [name, state] : states) {
    object.subjects.push_back(name);
  }
  object.body = std::move(states);
  return object;
}

Selector read_selector(const JsonView& selector) {
  using Operator = Selector::Operator;
  static const std::map<std::string_view, Operator> operators{{"In", Operator::in},
                                                              {"NotIn", Operator::not_in},
                                                              {"Exists", Operator::exists},
                                                              {"DoesNotExist", Operator::absent}};
  std::vector<Selector::Term> terms;
  selector["matchLabels"].for_each_member([&](std::string_view key, const JsonView& value) {
    terms.push_back({std::string(key), Operator::in, {value.string()}});
  });
  selector["matchExpressions"].for_each_item([&](const JsonView& expression) {
    const auto known = operators.find(expression["operator"].text());
    Selector::Term& term = terms.emplace_back(
        Selector::Term{expression["key"].string(), known == operators.end() ? Operator::in : known->second});
    expression["values"].for_each_item([&](const JsonView& value) { term.values.push_back(value.string()); });
  });
  return Selector(std::move(terms));
}

Object read_hpa(const JsonView& spec) {
  const JsonView reference = spec["scaleTargetRef"];
  const std::string_view api_version = reference["apiVersion"].text();
  const std::size_t slash = api_version.find('/');
  Hpa hpa{{std::string(slash == std::string_view::npos ? "" : api_version.substr(0, slash)),
           reference["kind"].string()},
          {.min = spec["minReplicas"].count().value_or(1), .max = spec["maxReplicas"].count().value_or(1)}};
  if (const JsonView external = spec.at("/metrics/0/external");
      !spec.at("/metrics/1").exists() && external.exists() &&
      external["target"]["averageValue"].text() == "1") {
    hpa.autoscaler.metric = external["metric"]["name"].text();
    hpa.autoscaler.follows = read_selector(external["metric"]["selector"]);
  }
  return {.subjects = {reference["name"].string()}, .body = std::move(hpa)};
}

}  // namespace

Object read_body(const JsonView& root, const WatchSpec& spec, const Resource& resource) {
  switch (spec.use) {
    case WatchSpec::Use::groups:
      return read_group(root);
    case WatchSpec::Use::versions:
      return read_versions(root["spec"], root["status"]);
    case WatchSpec::Use::hpas:
      return read_hpa(root["spec"]);
    default:
      return read_workload(root, shape_of(spec.kind), resource);
  }
}

}  // namespace trimtab::kube
