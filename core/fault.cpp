#include "core/fault.h"

namespace trimtab {

std::string_view name(FaultKind kind) {
  return fault_names.at(static_cast<std::size_t>(kind));
}

std::vector<std::string> names(FaultSet faults) {
  std::vector<std::string> all;
  for (std::size_t index = 0; index < faults.size(); ++index) {
    if (faults[index]) {
      all.emplace_back(fault_names.at(index));
    }
  }
  return all;
}

}  // namespace trimtab
