#pragma once

#include <memory>
#include <mutex>

#include "exporter/metrics/gauge_table.h"
#include "net/server/http_message.h"
#include "rules/snapshot.h"

namespace trimtab::exporter {

/// Gives the series of a snapshot. Clients that are reading the same one share them, so that a crowd of slow
/// ones costs little. Safe on any thread.
class Scrapes {
 public:
  net::Response begin(net::Response start, const std::shared_ptr<const rules::Snapshot>& snapshot);

 private:
  std::shared_ptr<const GaugeTable> table_of(const std::shared_ptr<const rules::Snapshot>& snapshot);

  std::mutex mutex_;
  std::weak_ptr<const rules::Snapshot> snapshot_;
  std::weak_ptr<const GaugeTable> table_;
};

}  // namespace trimtab::exporter
