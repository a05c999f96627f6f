#include "config/time_zone.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::config {

Result<cctz::time_zone> parse_time_zone(std::string_view text) {
  // cctz would take any path.
  const bool is_name = !text.starts_with('/') && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/_+-").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  cctz::time_zone zone;
  if (!is_name || !cctz::load_time_zone(std::string(text), &zone)) {
    return fail(R"({} is not a time zone such as "Europe/Oslo", or tzdata is not installed)", quote(text));
  }
  return zone;
}

}  // namespace trimtab::config
