#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/client.h"
#include "rules/freezes.h"

/// The Lease whose annotations say until when nothing scales down.
namespace trimtab::kube {

inline constexpr std::string_view freeze_lease_name = "trimtab-freeze";

struct FreezeLease {
  std::string name_space;
  rules::Freezes freezes;
  /// The keys of the annotations that hold no time, and so are no freeze.
  std::vector<std::string> unreadable;
};

/// From the reply to a request for one, or for a list of them.
std::vector<FreezeLease> read_freeze_leases(std::string_view body);

/// In all namespaces.
ApiRequest list_freeze_leases();
ApiRequest create_freeze_lease(const std::string& name_space);
ApiRequest get_freeze_lease(const std::string& name_space);

/// By the namespace that is frozen, as in `rules::Freezes`. No time ends that freeze.
using FreezeEdits = std::map<std::string, std::optional<WallTime>>;
ApiRequest edit_freeze_lease(const std::string& name_space, const FreezeEdits& edits);

}  // namespace trimtab::kube
