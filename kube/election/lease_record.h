#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/result.h"
#include "core/time.h"
#include "kube/election/sight.h"

namespace trimtab::kube {

/// The fields of a Lease.
struct LeaseRecord {
  std::string version;
  std::string holder;
  Duration length{};
  std::string acquired;
  std::string renewed;
  std::int64_t transitions = 0;
  /// Both are annotations: the sources that the holder cannot read, and an instance that can.
  Sight::Sources lost_sources;
  std::string successor;
  /// The whole object as it was read, so that an update keeps what others have put there.
  std::string stored;
};

Result<LeaseRecord> read_lease(std::string_view body);
std::string lease_body(const std::string& name, const LeaseRecord& record);

}  // namespace trimtab::kube
