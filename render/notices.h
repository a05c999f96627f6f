#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rules/freezes.h"
#include "rules/snapshot.h"
#include "rules/write/write_planner.h"

namespace trimtab::render {

/// What may be shown of a source to anyone.
struct SourceState {
  /// Its table in the configuration.
  std::string key;
  /// The first that it has.
  std::string url;
  /// Why it answered no query of the last cycle; or `skipped`, if it is overloaded.
  std::optional<Fault> fault;
};

using SourceStates = std::map<std::string, SourceState, std::less<>>;

/// What there is to tell of the daemon itself, beside its decisions.
struct DaemonState {
  bool is_ready = false;
  bool has_stalled = false;
  /// Of the last cycle.
  WallTime time;
  /// Why the configuration on disk was refused; empty if it was not.
  std::vector<std::string> reload_problems;
  SourceStates sources;
  std::optional<rules::Leadership> leadership;
  rules::Freezes freezes;
};

struct Notice {
  enum class Kind : std::uint8_t {
    stalled,
    reload_failed,
    source_down,
    source_overloaded,
    fleet_unknown,
    no_lease,
    starting,
    standby,
    freeze
  };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, stalled, reload_failed, source_down, source_overloaded, fleet_unknown,
                             no_lease, starting, standby, freeze)

  Kind kind;
  std::string message;

  bool is_warning() const { return kind < Kind::starting; }
};

/// Warnings come first.
std::vector<Notice> notices(const DaemonState& daemon, const rules::Snapshot& snapshot);

/// One line each.
std::string notices_text(const std::vector<Notice>& notices);

}  // namespace trimtab::render
