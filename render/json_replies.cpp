#include "render/json_replies.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/json_text.h"

namespace trimtab::render {

Result<std::optional<Replicas>> read_advice(std::string_view body) {
  const boost::json::value replicas = json_member(json_or_null(body), "replicas");
  if (replicas.is_null()) {
    return std::nullopt;
  }
  const double count = replicas.is_number() ? replicas.to_number<double>() : -1;
  if (count < 0 || count != std::floor(count) || !std::isfinite(count)) {
    return fail("`replicas` in its answer is not a whole number from 0 up");
  }
  return static_cast<Replicas>(std::min<double>(count, std::numeric_limits<Replicas>::max()));
}

std::optional<std::string> read_error(std::string_view body) {
  const boost::json::value message = json_member(json_or_null(body), "error");
  return message.is_string() ? std::optional(std::string(message.get_string())) : std::nullopt;
}

bool is_targets_json(std::string_view body) {
  return body.starts_with(R"({"targets":)") || body.starts_with(R"({"name":)");
}

}  // namespace trimtab::render
