#include "config/autoscalers/definition.h"

#include <algorithm>

#include <yaml-cpp/yaml.h>

#include "config/autoscalers/keys.h"
#include "config/autoscalers/spec.h"
#include "config/schema/target.h"
#include "core/names.h"

namespace trimtab::config {
namespace {

constexpr std::string_view frame = R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {plural}.{group}
spec:
  group: {group}
  scope: Namespaced
  names: {{kind: {kind}, plural: {plural}, singular: autoscaler}}
  versions:
    - name: {version}
      served: true
      storage: true
      subresources: {{status: {{}}}}
      additionalPrinterColumns:
        - {{name: Target, type: string, jsonPath: .spec.scaleTargetRef.name}}
        - {{name: Mode, type: string, jsonPath: .spec.mode}}
        - {{name: Desired, type: integer, jsonPath: .status.desiredReplicas}}
        - {{name: Current, type: integer, jsonPath: .status.currentReplicas}}
        - {{name: Reason, type: string, jsonPath: .status.reason}}
        - {{name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}}
        - {{name: Age, type: date, jsonPath: .metadata.creationTimestamp}}
        - {{name: Message, type: string, jsonPath: .status.message, priority: 1}}
      schema:
        openAPIV3Schema:
          description: Has Trimtab decide the replicas of one workload from Prometheus queries.
          type: object
          required: [spec]
)";

constexpr const char* target_reference_schema = R"(
description: The workload, which is in the Autoscaler's namespace.
type: object
required: [name]
properties:
  apiVersion: {description: Needed only for a kind that Trimtab does not know., type: string, maxLength: 317}
  kind: {description: By default Deployment., type: string, maxLength: 63}
  name: {description: The workload's name., type: string, maxLength: 253}
)";

constexpr const char* mode_schema = R"(
description: Write sets the count, Metric offers it to an HPA, and Shadow only compares it with the real one.
type: string
default: Write
)";

constexpr const char* status_schema = R"(
description: Trimtab's latest decision. It is written when a count, a reason or a condition changes.
type: object
properties:
  observedGeneration: {description: The generation that this status is about., type: integer, format: int64}
  desiredReplicas: {description: The count that was decided., type: integer}
  currentReplicas: {description: The workload's count., type: integer}
  reason: {description: What accounts for the desired count., type: string}
  message: {description: The decision in a sentence., type: string}
  lastGoodSpec: {description: The JSON of the spec that is used while this one is refused., type: string}
  shadow:
    description: How a shadow has compared with the workload, since the current leader began to evaluate it.
    type: object
    properties:
      comparedFor: {description: The length of the comparison., type: string}
      own:
        description: The field own describes the shadow's decisions, and real describes the workload's counts.
        type: object
        properties:
          replicaHours: {description: The replica-hours that it used or would have used., type: number}
          changes: {description: How often the count changed., type: integer}
          higherFor: {description: For how long it was the higher of the two., type: string}
          higherByUpTo: {description: The most replicas by which it was higher., type: integer}
  conditions:
    description: Ready says whether the spec is in use, DataHealthy whether its readings are accepted, and ScalingLimited whether the desired count is limited.
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [type]
    items:
      type: object
      required: [type, status, reason, message, lastTransitionTime]
      properties:
        type: {type: string}
        status: {type: string}
        reason: {type: string}
        message: {type: string}
        observedGeneration: {type: integer, format: int64}
        lastTransitionTime: {type: string, format: date-time}
)";

Member holding(const SpecKey& key, Value::Content content) {
  Value value{std::move(content)};
  if (key.form == SpecKey::Form::list_of_tables) {
    value = {Array{value}};
  } else if (key.form == SpecKey::Form::map_of_tables) {
    value = {Table({{"*", {}, value}})};
  }
  return {std::string(key.key), {}, std::move(value)};
}

/// Tables that between them have the schema ask for every key. Some keys are read only beside another and
/// some only without it, so each table is there once empty, once with all its keys, and once with each of its
/// tables.
std::vector<Table> probes_of(const SpecKey& table) {
  std::vector<Table> probes{Table()};
  std::vector<Member> all;
  for (const SpecKey& key : table.inner) {
    const std::vector<Table> inner = key.inner.empty() ? std::vector<Table>() : probes_of(key);
    for (const Table& probe : inner) {
      probes.emplace_back(std::vector{holding(key, probe)});
    }
    all.push_back(holding(key, inner.empty() ? Value::Content() : inner.back()));
  }
  probes.emplace_back(std::move(all));
  return probes;
}

KeyLog key_types() {
  KeyLog log;
  const query::Sources sources{{"", {}}};
  for (const Table& probe : probes_of(spec_keys())) {
    Problems ignored;
    Section section({&probe, 1}, {}, ignored);
    section.log_keys(log);
    Identity identity;
    read_target_policy(section, {sources, ignored, std::chrono::seconds(1)}, identity);
  }
  return log;
}

YAML::Node list_of(const auto& values) {
  YAML::Node list;
  list.SetStyle(YAML::EmitterStyle::Flow);
  for (const auto& value : values) {
    // No object can name a URL for it.
    if (value != std::string_view("webhook")) {
      list.push_back(std::string(value));
    }
  }
  return list;
}

void add_number(const KeyType& type, YAML::Node& schema) {
  schema["type"] = type.kind == KeyType::Kind::integer ? "integer" : "number";
  if (type.lowest) {
    schema["minimum"] = static_cast<std::int64_t>(*type.lowest);
  }
  if (type.excludes_lowest) {
    schema["exclusiveMinimum"] = true;
  }
  if (type.highest) {
    schema["maximum"] = static_cast<std::int64_t>(*type.highest);
  }
}

void add_type(const KeyType& type, YAML::Node& schema) {
  switch (type.kind) {
    case KeyType::Kind::flag:
      schema["type"] = "boolean";
      break;
    case KeyType::Kind::text:
      schema["type"] = "string";
      schema["maxLength"] = longest_text_in_spec;
      break;
    case KeyType::Kind::duration:
      schema["type"] = "string";
      schema["pattern"] = "^ *(0|([0-9]+(ms|[smhdwy]))+) *$";
      break;
    case KeyType::Kind::range:
      schema["type"] = "array";
      schema["items"]["type"] = "number";
      schema["minItems"] = 2;
      schema["maxItems"] = 2;
      break;
    case KeyType::Kind::choice:
      schema["type"] = "string";
      schema["enum"] = list_of(type.names);
      break;
    case KeyType::Kind::choices:
      schema["type"] = "array";
      schema["items"]["type"] = "string";
      schema["items"]["enum"] = list_of(type.names);
      break;
    default:
      add_number(type, schema);
  }
}

class SchemaWriter {
 public:
  void add_table(const SpecKey& table, const std::string& path, YAML::Node schema) const {
    if (table.form == SpecKey::Form::table_or_text) {
      schema["x-kubernetes-preserve-unknown-fields"] = true;
    } else {
      schema["type"] = "object";
    }
    for (const SpecKey& key : table.inner) {
      if (key.is_required) {
        schema["required"].push_back(key.field());
      }
      add_key(key, path + std::string(key.key), schema["properties"][key.field()]);
    }
    for (const auto& [rule, message] : table.checks) {
      YAML::Node check;
      check["rule"] = std::string(rule);
      check["message"] = std::string(message);
      schema["x-kubernetes-validations"].push_back(check);
    }
  }

 private:
  void add_list(const SpecKey& key, const std::string& path, YAML::Node& schema) const {
    schema["type"] = "array";
    schema["maxItems"] = most_entries_in_spec;
    if (key.inner.front().key == "name") {
      schema["x-kubernetes-list-type"] = "map";
      schema["x-kubernetes-list-map-keys"].push_back("name");
    }
    add_table(key, path + '.', schema["items"]);
  }

  void add_map(const SpecKey& key, const std::string& path, YAML::Node& schema) const {
    schema["type"] = "object";
    schema["maxProperties"] = most_entries_in_spec;
    if (key.form == SpecKey::Form::map_of_tables) {
      add_table(key, path + ".*.", schema["additionalProperties"]);
    } else {
      schema["additionalProperties"]["type"] = "string";
    }
  }

  void add_key(const SpecKey& key, const std::string& path, YAML::Node schema) const {
    schema["description"] = std::string(key.description);
    switch (key.form) {
      case SpecKey::Form::plain:
        add_type(types_.at(path), schema);
        break;
      case SpecKey::Form::plain_or_false:
        schema["x-kubernetes-preserve-unknown-fields"] = true;
        break;
      case SpecKey::Form::list_of_tables:
        add_list(key, path, schema);
        break;
      case SpecKey::Form::map_of_tables:
      case SpecKey::Form::map_of_texts:
        add_map(key, path, schema);
        break;
      default:
        add_table(key, path + '.', schema);
    }
  }

  KeyLog types_ = key_types();
};

}  // namespace

std::string autoscaler_definition() {
  YAML::Node root = YAML::Load(
      fmt::format(frame, fmt::arg("group", autoscaler_group), fmt::arg("version", autoscaler_version),
                  fmt::arg("kind", autoscaler_kind), fmt::arg("plural", autoscaler_plural)));
  YAML::Node properties = root["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"];
  YAML::Node spec = properties["spec"];
  spec["description"] = std::string(spec_keys().description);
  spec["required"].push_back("scaleTargetRef");
  spec["properties"]["scaleTargetRef"] = YAML::Load(target_reference_schema);
  spec["properties"]["mode"] = YAML::Load(mode_schema);
  spec["properties"]["mode"]["enum"] = list_of(mode_names);
  SchemaWriter().add_table(spec_keys(), "", spec);
  properties["status"] = YAML::Load(status_schema);

  YAML::Node shadow = properties["status"]["properties"]["shadow"]["properties"];
  shadow["real"] = YAML::Clone(shadow["own"]);
  std::string text = YAML::Dump(root) + '\n';
  // yaml-cpp leaves this key unquoted, and Kubernetes would read it as true.
  return text.replace(text.find("  on:\n") + 2, 2, R"("on")");
}

}  // namespace trimtab::config
