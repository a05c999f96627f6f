#pragma once

#include <string>
#include <string_view>

#include "core/file.h"
#include "core/time.h"
#include "query/source.h"

namespace trimtab::query {

inline constexpr std::size_t largest_reply = 64 * mebibyte;

/// Evenly spaced times.
struct Steps {
  WallTime first;
  Duration interval;
  int count;
};

/// A request, whichever of its source's URLs it goes to.
struct Question {
  /// With the source's parameters.
  std::string path;
  std::string form;
  Duration timeout;
};

Question instant_question(const Prometheus& source, std::string_view promql, WallTime time);
Question range_question(const Prometheus& source, std::string_view promql, const Steps& steps,
                        Duration timeout);

}  // namespace trimtab::query
