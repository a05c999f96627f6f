#include "config/document/problem.h"

#include <fmt/core.h>

namespace trimtab::config {

std::string Problem::text() const {
  if (place.line != 0) {
    return fmt::format("{}:{}:{}: {}", place.file, place.line, place.column, message);
  }
  return place.file.empty() ? message : fmt::format("{}: {}", place.file, message);
}

}  // namespace trimtab::config
