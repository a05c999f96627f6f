#include "kube/json.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <simdjson.h>

#include "core/text.h"

namespace trimtab::kube {
namespace {

namespace json = boost::json;
using Node = simdjson::simdjson_result<simdjson::dom::element>;

std::string_view text_of(const Node& node) {
  std::string_view text;
  return node.get(text) == simdjson::SUCCESS ? text : "";
}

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
  return printable(text_of(parser.parse(body.data(), body.size())["message"]), 1000);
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
  bool allowed = false;
  if (parser.parse(body.data(), body.size())["status"]["allowed"].get(allowed) != simdjson::SUCCESS) {
    return fail("the reply is not a SubjectAccessReview");
  }
  return allowed;
}

Result<Labels> parse_config_map_event(std::string_view line) {
  simdjson::dom::parser parser;
  const Node event = parser.parse(line.data(), line.size());
  const std::string_view type = text_of(event["type"]);
  if (type == "DELETED") {
    return fail("it was deleted");
  }
  if (type != "ADDED" && type != "MODIFIED") {
    return fail("{}", type == "ERROR" ? printable(text_of(event["object"]["message"]))
                                      : "a line is not a watch event");
  }
  Labels data;
  if (simdjson::dom::object members; event["object"]["data"].get(members) == simdjson::SUCCESS) {
    for (const auto [key, value] : members) {
      data.emplace(key, text_of(simdjson::dom::element(value)));
    }
  }
  return data;
}

}  // namespace trimtab::kube
