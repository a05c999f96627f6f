#pragma once

#include <cstdint>

#include "core/enum.h"

namespace trimtab::net {

BOOST_DEFINE_FIXED_ENUM_CLASS(Compression, std::uint8_t, none, gzip)

}  // namespace trimtab::net
