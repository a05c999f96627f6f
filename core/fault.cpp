#include "core/fault.h"

namespace trimtab {

std::vector<std::string> names(FaultSet faults) {
  std::vector<std::string> all;
  for (std::size_t index = 0; index < faults.size(); ++index) {
    if (faults[index]) {
      all.emplace_back(enum_names<FaultKind>.at(index));
    }
  }
  return all;
}

}  // namespace trimtab
