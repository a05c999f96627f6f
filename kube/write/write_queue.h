#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/time.h"

namespace trimtab::kube {

/// Says which write goes next. An admission webhook that hangs is mostly one namespace's, so namespaces take
/// turns, slow writes make room for others, and those that hung last time have a few places of their own.
class WriteQueue {
 public:
  /// They rise in the order of arrival.
  using Ticket = std::uint64_t;

  /// A write that takes longer is slow.
  static constexpr std::chrono::milliseconds patience{250};

  void add(Ticket ticket, const std::string& name_space, bool is_retry);
  std::optional<Ticket> take(Instant now);
  /// Waiting or under way.
  void remove(Ticket ticket, const std::string& name_space);
  bool has_waiting() const { return waiting_ > 0; }

 private:
  struct Line {
    std::set<Ticket> first_tries;
    std::set<Ticket> retries;
    std::size_t under_way = 0;
  };
  struct Sent {
    Instant time;
    bool is_retry;
  };

  std::optional<Ticket> take_from(Line& line, Instant now, bool has_room, bool has_room_for_retry);

  std::map<std::string, Line> lines_;
  std::map<Ticket, Sent> under_way_;
  std::size_t waiting_ = 0;
  std::string served_last_;
};

}  // namespace trimtab::kube
