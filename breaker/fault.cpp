#include "breaker/fault.h"

namespace trimtab::breaker {

std::string_view name(FaultKind kind) {
  return fault_names.at(static_cast<std::size_t>(kind));
}

}  // namespace trimtab::breaker
