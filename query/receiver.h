#pragma once

#include <string>

#include "core/io/file.h"
#include "core/labels.h"
#include "core/notation/duration.h"
#include "net/credentials/access.h"

namespace trimtab::query {

/// A server that takes remote write.
struct Receiver {
  std::string url;
  Duration timeout = std::chrono::seconds(30);
  net::Access access;
  /// Added to each series.
  Labels labels;
  /// In bytes, as they are sent.
  std::size_t queue_size = 32 * mebibyte;

  bool operator==(const Receiver&) const = default;
};

}  // namespace trimtab::query
