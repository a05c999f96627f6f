#include "config/document/problem.h"

#include <fmt/core.h>

namespace trimtab::config {

std::string Problem::text() const {
  const std::string where = place.text();
  return where.empty() ? message : fmt::format("{}: {}", where, message);
}

}  // namespace trimtab::config
