#pragma once

#include "core/time.h"

namespace trimtab {

inline Instant steady_now() {
  return std::chrono::floor<Duration>(std::chrono::steady_clock::now());
}

inline Moment read_clocks() {
  return {steady_now(), std::chrono::floor<Duration>(std::chrono::system_clock::now())};
}

}  // namespace trimtab
