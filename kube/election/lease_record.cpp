#include "kube/election/lease_record.h"

#include <vector>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/text.h"
#include "kube/json_view.h"

namespace trimtab::kube {
namespace {

namespace json = boost::json;

constexpr std::string_view lost_sources_key = "trimtab/lost-sources";
constexpr std::string_view successor_key = "trimtab/successor";

json::object& as_object(json::value& value) {
  return value.is_object() ? value.get_object() : value.emplace_object();
}

void annotate(json::object& annotations, std::string_view key, const std::string& text) {
  if (text.empty()) {
    annotations.erase(key);
  } else {
    annotations[key] = text;
  }
}

}  // namespace

Result<LeaseRecord> read_lease(std::string_view body) {
  simdjson::dom::parser parser;
  const JsonView lease = JsonView::parse(parser, body);
  const JsonView spec = lease["spec"];
  const JsonView annotations = lease["metadata"]["annotations"];
  LeaseRecord record{.version = lease["metadata"]["resourceVersion"].string(),
                     .holder = spec["holderIdentity"].string(),
                     .length = std::chrono::seconds(spec["leaseDurationSeconds"].count().value_or(0)),
                     .acquired = spec["acquireTime"].string(),
                     .renewed = spec["renewTime"].string(),
                     .transitions = spec["leaseTransitions"].count().value_or(0),
                     .successor = annotations[successor_key].string(),
                     .stored = std::string(body)};
  if (record.version.empty()) {
    return fail("the reply is not a Lease");
  }
  for (const std::string_view source : split(annotations[lost_sources_key].text(), '\n')) {
    if (!source.empty()) {
      record.lost_sources.emplace(source);
    }
  }
  return record;
}

std::string lease_body(const std::string& name, const LeaseRecord& record) {
  json::error_code not_stored;
  json::value root = json::parse(record.version.empty() ? "" : record.stored, not_stored);
  json::object& lease = as_object(root);
  lease["apiVersion"] = "coordination.k8s.io/v1";
  lease["kind"] = "Lease";
  json::object& metadata = as_object(lease["metadata"]);
  metadata["name"] = name;
  metadata["resourceVersion"] = record.version;
  json::object& annotations = as_object(metadata["annotations"]);
  annotate(annotations, lost_sources_key,
           join(std::vector(record.lost_sources.begin(), record.lost_sources.end()), "\n"));
  annotate(annotations, successor_key, record.successor);
  json::object& spec = as_object(lease["spec"]);
  spec["holderIdentity"] = record.holder;
  spec["leaseDurationSeconds"] = std::chrono::ceil<std::chrono::seconds>(record.length).count();
  spec["acquireTime"] = record.acquired;
  spec["renewTime"] = record.renewed;
  spec["leaseTransitions"] = record.transitions;
  return json::serialize(root);
}

}  // namespace trimtab::kube
