#include "exporter/metrics/scrape.h"

#include "exporter/metrics/gauges.h"

namespace trimtab::exporter {

net::Response Scrapes::begin(net::Response start, const std::shared_ptr<const rules::Snapshot>& snapshot) {
  const auto table = table_of(snapshot);
  start.made_from = table.get();
  return net::in_pieces(std::move(start),
                        [table, position = GaugeTable::Position()](std::string& out) mutable {
                          return table->write(position, out, net::piece_size);
                        });
}

std::shared_ptr<const GaugeTable> Scrapes::table_of(const std::shared_ptr<const rules::Snapshot>& snapshot) {
  const std::scoped_lock lock(mutex_);
  if (auto known = table_.lock(); known && snapshot_.lock() == snapshot) {
    return known;
  }
  const auto table = std::make_shared<const GaugeTable>(gauges_of(*snapshot));
  snapshot_ = snapshot;
  table_ = table;
  return table;
}

}  // namespace trimtab::exporter
