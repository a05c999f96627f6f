#include "kube/write/patch.h"

#include <algorithm>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/names.h"
#include "core/text.h"
#include "kube/json_view.h"

namespace trimtab::kube {

namespace json = boost::json;

Patch::Patch(std::shared_ptr<const ObjectReader> reader, TargetId id, const Store::Entry& known,
             std::string role, Replicas count)
    : reader_(std::move(reader)),
      id_(std::move(id)),
      known_(known.object),
      version_(known.version),
      role_(std::move(role)),
      count_(count) {}

std::string Patch::path() const {
  return reader_->resource().path(percent_encode(id_.name_space)) + '/' + percent_encode(id_.name);
}

std::optional<Replicas> Patch::count_in(const Object& object) const {
  if (const auto* roles = std::get_if<Roles>(&object.body)) {
    const auto role = std::ranges::find(*roles, role_, &Role::name);
    return role == roles->end() ? std::nullopt : role->count.replicas;
  }
  return std::get<Scalable>(object.body).count.replicas;
}

ApiRequest Patch::request() const {
  if (const auto* roles = std::get_if<Roles>(&known_.body)) {
    const auto index = std::ranges::find(*roles, role_, &Role::name) - roles->begin();
    return {
        .path = fmt::format("{}?fieldManager={}", path(), field_manager),
        .method = "PATCH",
        .content_type = "application/json-patch+json",
        .body = json::serialize(json::array{
            json::object{{"op", "replace"}, {"path", "/metadata/resourceVersion"}, {"value", version_}},
            json::object{
                {"op", "add"}, {"path", fmt::format("/spec/roles/{}/replicas", index)}, {"value", count_}}})};
  }
  // A merge patch leaves a count of zero without a manager, and every later count too. But the API server
  // fails to apply to the /scale of a custom kind.
  const std::string& root = reader_->resource().root;
  const bool applies = root == "/apis/apps/v1" || root == "/api/v1";
  return {
      .path = fmt::format("{}/scale?fieldManager={}{}", path(), field_manager, applies ? "&force=true" : ""),
      .method = "PATCH",
      .content_type = applies ? "application/apply-patch+yaml" : "application/merge-patch+json",
      .body = json::serialize(json::object{
          {"apiVersion", "autoscaling/v1"},
          {"kind", "Scale"},
          {"metadata",
           json::object{{"namespace", id_.name_space}, {"name", id_.name}, {"resourceVersion", version_}}},
          {"spec", json::object{{"replicas", count_}}}})};
}

Result<void> Patch::check(std::string_view reply) const {
  simdjson::dom::parser parser;
  const JsonView spec = JsonView::parse(parser, reply)["spec"];
  // A Scale leaves out a count of zero.
  const Replicas stored =
      (role_.empty() ? spec : spec["roles"].item_with("name", role_))["replicas"].count().value_or(0);
  if (stored != count_) {
    return fail("the API server stored {} instead", stored);
  }
  return {};
}

ApiRequest Patch::reread() const {
  return {.path = path()};
}

Result<bool> Patch::rebase(std::string_view reply) {
  return reader_->object(reply).map([&](Revision&& fresh) {
    const std::optional<Object>& object = fresh.object;
    if (!object || object->uid != known_.uid || object->labels != known_.labels ||
        object->annotations != known_.annotations ||
        (count_in(*object) != count_in(known_) && count_in(*object) != count_)) {
      return false;
    }
    known_ = *object;
    version_ = std::move(fresh.version);
    return true;
  });
}

}  // namespace trimtab::kube
