#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/io/file.h"
#include "core/time.h"
#include "query/source.h"

namespace trimtab::query {

inline constexpr std::size_t largest_reply = 64 * mebibyte;
/// A reply of that size is never refused for the memory that others take.
inline constexpr std::size_t largest_reply_to_tenant = mebibyte;
inline constexpr std::size_t largest_range_to_tenant = 8 * mebibyte;

/// What is asked of whom.
struct Inquiry {
  std::string source;
  std::string_view promql;
  /// Empty unless it is an Autoscaler's.
  std::string_view tenant;
  /// Of the reply. A tenant has a limit of its own too.
  std::size_t size_limit = largest_reply;
};

/// Evenly spaced times.
struct Steps {
  WallTime first;
  Duration interval;
  int count;

  /// None if the time is outside them. A cache in front of Prometheus may round a range outwards.
  std::optional<std::size_t> step_at(double unix_time) const;
};

/// A request, whichever of its source's URLs it goes to.
struct Question {
  /// With the source's parameters.
  std::string path;
  std::string form;
  Duration timeout;
  std::size_t size_limit;
  /// Empty unless the source is told of it.
  std::string tenant;
};

Question instant_question(const Prometheus& source, const Inquiry& inquiry, WallTime time);
Question range_question(const Prometheus& source, const Inquiry& inquiry, const Steps& steps,
                        Duration timeout);

}  // namespace trimtab::query
