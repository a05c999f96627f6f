#pragma once

#include <cstddef>

namespace trimtab {

/// Has the processor fetch an object, which may be null, while the one before it is being worked on. A cycle
/// finds nothing in the caches that the last one left there.
template <typename Object>
[[gnu::always_inline]] inline void prefetch(const Object* object) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t offset = 0; object != nullptr && offset < sizeof(Object); offset += cache_line) {
    __builtin_prefetch(reinterpret_cast<const char*>(object) + offset);
  }
}

}  // namespace trimtab
