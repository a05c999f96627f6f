#include "core/version.h"

namespace trimtab {

std::string_view version() {
  return TRIMTAB_VERSION;
}

}  // namespace trimtab
