#pragma once

#include <string_view>

#include "config/settings.h"
#include "core/time.h"
#include "net/http_client.h"

namespace trimtab::query {

inline constexpr std::size_t largest_reply = 64 * mebibyte;

/// Evenly spaced times.
struct Steps {
  WallTime first;
  Duration interval;
  int count;
};

net::ClientRequest instant_request(const config::Prometheus& source, std::string_view promql, WallTime time);
net::ClientRequest range_request(const config::Prometheus& source, std::string_view promql,
                                 const Steps& steps);

}  // namespace trimtab::query
