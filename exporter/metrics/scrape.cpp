#include "exporter/metrics/scrape.h"

#include "exporter/metrics/compat.h"
#include "exporter/metrics/gauges.h"
#include "exporter/metrics/record_gauges.h"

namespace trimtab::exporter {

net::BodySource Scrapes::begin(const std::shared_ptr<const rules::Snapshot>& snapshot) {
  return [series = series_of(snapshot), position = GaugeTable::Position(),
          offset = std::size_t{0}](std::string& out) mutable {
    if (series->table.write(position, out, net::piece_size)) {
      return true;
    }
    const std::string_view piece = std::string_view(series->rest).substr(offset, net::piece_size);
    out += piece;
    offset += piece.size();
    return offset < series->rest.size();
  };
}

std::shared_ptr<const Scrapes::Series> Scrapes::series_of(
    const std::shared_ptr<const rules::Snapshot>& snapshot) {
  const std::scoped_lock lock(mutex_);
  if (auto known = series_.lock(); known && snapshot_.lock() == snapshot) {
    return known;
  }
  const auto series = std::make_shared<Series>(Series{gauges_of(*snapshot)});
  write_compat(*snapshot, series->rest);
  write_records(*snapshot, series->rest);
  snapshot_ = snapshot;
  series_ = series;
  return series;
}

}  // namespace trimtab::exporter
