#include "kube/freeze/freeze_lease.h"

#include <boost/json.hpp>

#include "core/names.h"
#include "kube/json_view.h"
#include "kube/watch/object.h"

namespace trimtab::kube {
namespace {

namespace json = boost::json;

constexpr std::string_view key_for_all = "trimtab/frozen-until";
/// The namespace comes after the slash, since a prefix and a long one would be too long for that part.
constexpr std::string_view prefix_for_one = "frozen-until.trimtab/";

std::string leases_path(const std::string& name_space) {
  return Resource{.root = "/apis/coordination.k8s.io/v1", .plural = "leases"}.path(name_space);
}

FreezeLease read_freeze_lease(const JsonView& lease) {
  FreezeLease read{lease["metadata"]["namespace"].string()};
  lease["metadata"]["annotations"].for_each_member([&](std::string_view key, const JsonView& value) {
    if (key != key_for_all && !key.starts_with(prefix_for_one)) {
      return;
    }
    if (const auto end = parse_rfc3339(value.text())) {
      read.freezes.ends.emplace(key == key_for_all ? "" : key.substr(prefix_for_one.size()), *end);
    } else {
      read.unreadable.emplace_back(key);
    }
  });
  return read;
}

}  // namespace

std::vector<FreezeLease> read_freeze_leases(std::string_view body) {
  simdjson::dom::parser parser;
  const JsonView reply = JsonView::parse(parser, body);
  if (reply["kind"].text() == "Lease") {
    return {read_freeze_lease(reply)};
  }
  std::vector<FreezeLease> leases;
  reply["items"].for_each_item([&](const JsonView& lease) { leases.push_back(read_freeze_lease(lease)); });
  return leases;
}

ApiRequest list_freeze_leases() {
  return {.path = fmt::format("{}?fieldSelector=metadata.name%3D{}", leases_path(""), freeze_lease_name)};
}

ApiRequest create_freeze_lease(const std::string& name_space) {
  return {.path = leases_path(name_space),
          .body = json::serialize(json::object{{"apiVersion", "coordination.k8s.io/v1"},
                                               {"kind", "Lease"},
                                               {"metadata", json::object{{"name", freeze_lease_name}}}})};
}

ApiRequest get_freeze_lease(const std::string& name_space) {
  return {.path = fmt::format("{}/{}", leases_path(name_space), freeze_lease_name)};
}

ApiRequest edit_freeze_lease(const std::string& name_space, const FreezeEdits& edits) {
  json::object annotations;
  for (const auto& [frozen, end] : edits) {
    annotations[frozen.empty() ? std::string(key_for_all) : std::string(prefix_for_one) + frozen] =
        end ? json::value(format_rfc3339(*end)) : nullptr;
  }
  return {.path = fmt::format("{}?fieldManager={}", get_freeze_lease(name_space).path, field_manager),
          .method = "PATCH",
          .content_type = "application/merge-patch+json",
          .body = json::serialize(
              json::object{{"metadata", json::object{{"annotations", std::move(annotations)}}}})};
}

}  // namespace trimtab::kube
