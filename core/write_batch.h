#pragma once

#include <cstddef>
#include <string>

namespace trimtab {

/// The body of one request of remote write.
struct WriteBatch {
  std::string body;
  std::size_t samples = 0;
};

}  // namespace trimtab
