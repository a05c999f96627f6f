#include "config/document/json.h"

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

namespace trimtab::config {
namespace {

namespace json = boost::json;

Value value_from_json(const json::value& value, const Place& place);

Table table_from_json(const json::object& object, const Place& place) {
  std::vector<Member> members;
  for (const auto& [key, value] : object) {
    if (!value.is_null()) {
      const Place own = place.field(key);
      members.push_back({std::string(key), own, value_from_json(value, own)});
    }
  }
  return Table(std::move(members));
}

Array array_from_json(const json::array& array, const Place& place) {
  Array elements;
  for (const json::value& element : array) {
    elements.push_back(value_from_json(element, place.element(elements.size())));
  }
  return elements;
}

Value value_from_json(const json::value& value, const Place& place) {
  switch (value.kind()) {
    case json::kind::object:
      return {table_from_json(value.get_object(), place), place};
    case json::kind::array:
      return {array_from_json(value.get_array(), place), place};
    case json::kind::string:
      return {std::string(value.get_string()), place};
    case json::kind::bool_:
      return {value.get_bool(), place};
    case json::kind::int64:
      return {value.get_int64(), place};
    case json::kind::null:
      return {Unsupported{"null"}, place};
    default:
      return {value.to_number<double>(), place};
  }
}

}  // namespace

tl::expected<Value, Problem> parse_json(std::string_view text, const Place& place) {
  json::error_code error;
  json::parse_options options;
  options.max_depth = 64;
  const json::value root = json::parse(text, error, {}, options);
  if (error) {
    return tl::unexpected(Problem{place, "it is not valid JSON: " + error.message()});
  }
  return value_from_json(root, place);
}

}  // namespace trimtab::config
