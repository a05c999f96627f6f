#pragma once

#include <string_view>

namespace trimtab {

std::string_view version();

}  // namespace trimtab
