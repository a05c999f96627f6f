#pragma once

#include <string>
#include <string_view>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

namespace trimtab {

/// Null if it is not JSON.
inline boost::json::value json_or_null(std::string_view text) {
  boost::system::error_code ignored;
  return boost::json::parse(text, ignored);
}

/// Null if there is none.
inline boost::json::value json_member(const boost::json::value& object, std::string_view key) {
  const auto* member = object.is_object() ? object.get_object().if_contains(key) : nullptr;
  return member != nullptr ? *member : boost::json::value();
}

/// Empty unless that member is a string.
inline std::string json_text(const boost::json::value& object, std::string_view key) {
  const boost::json::value member = json_member(object, key);
  return member.is_string() ? std::string(member.get_string()) : "";
}

}  // namespace trimtab
