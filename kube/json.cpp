#include "kube/json.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "core/text.h"
#include "kube/json_view.h"

namespace trimtab::kube {
namespace {

namespace json = boost::json;

void add_action(json::object& spec, const ListResource& action) {
  spec["resourceAttributes"] = {{"verb", "list"},
                                {"group", action.group},
                                {"version", action.version},
                                {"namespace", action.name_space},
                                {"resource", action.resource}};
}

void add_action(json::object& spec, const GetPath& action) {
  spec["nonResourceAttributes"] = {{"verb", "get"}, {"path", action.path}};
}

}  // namespace

std::string status_message(std::string_view body) {
  simdjson::dom::parser parser;
  const JsonView status = JsonView::parse(parser, body);
  return printable(status.exists() ? status["message"].text() : trim(body), status.exists() ? 1000 : 200);
}

std::string access_review_body(const AccessQuestion& question) {
  const User& user = question.user;
  json::object extra;
  for (const auto& [key, values] : user.extra) {
    extra[key] = json::value_from(values);
  }
  json::object spec{{"user", user.name},
                    {"uid", user.uid},
                    {"groups", json::value_from(user.groups)},
                    {"extra", std::move(extra)}};
  std::visit([&](const auto& action) { add_action(spec, action); }, question.action);
  return json::serialize(json::object{
      {"apiVersion", "authorization.k8s.io/v1"}, {"kind", "SubjectAccessReview"}, {"spec", std::move(spec)}});
}

Result<bool> parse_access_review(std::string_view body) {
  simdjson::dom::parser parser;
  const auto allowed = JsonView::parse(parser, body)["status"]["allowed"].flag();
  if (!allowed) {
    return fail("the reply is not a SubjectAccessReview");
  }
  return *allowed;
}

Labels config_map_data(const JsonView& config_map) {
  Labels data;
  config_map["data"].for_each_member(
      [&](std::string_view key, const JsonView& value) { data.emplace(key, value.text()); });
  return data;
}

}  // namespace trimtab::kube
