#include "exporter/remote/write_encoder.h"

#include <bit>
#include <cstring>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>
#include <protozero/pbf_writer.hpp>
#include <snappy.h>

#include "exporter/remote/fields.h"

namespace trimtab::exporter {
namespace {

/// Prometheus's own default, and half of the size that Amazon takes.
constexpr std::size_t most_batch_samples = 2000;
constexpr std::size_t full_batch_size = std::size_t{512} * 1024;
constexpr std::uint64_t stale_marker = 0x7ff0000000000002;

class BatchWriter {
 public:
  explicit BatchWriter(WallTime time) {
    std::string sample;
    protozero::pbf_writer writer(sample);
    writer.add_int64(fields::sample_time, time.time_since_epoch().count());
    writer.add_fixed64(fields::sample_value, 0);
    protozero::pbf_writer(sample_field_).add_message(fields::series_sample, sample);
  }

  /// `value` has the bits of a double.
  void add(const SeriesTable& table, std::size_t row, std::uint64_t value) {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(&sample_field_[sample_field_.size() - sizeof value], &value, sizeof value);
    {
      protozero::pbf_writer request(plain_);
      const protozero::pbf_writer series(request, fields::request_series,
                                         table.labels_size(row) + sample_field_.size());
      table.append_labels(row, plain_);
      plain_ += sample_field_;
    }
    if (++samples_ == most_batch_samples || plain_.size() >= full_batch_size) {
      end_batch();
    }
  }

  std::vector<WriteBatch> finish() {
    if (samples_ > 0) {
      end_batch();
    }
    return std::move(batches_);
  }

 private:
  // Snappy makes room for the worst case, and only what it has used is to wait in the queue.
  void end_batch() {
    compressed_.resize(std::max(compressed_.size(), snappy::MaxCompressedLength(plain_.size())));
    std::size_t size = 0;
    snappy::RawCompress(plain_.data(), plain_.size(), compressed_.data(), &size);
    batches_.push_back({compressed_.substr(0, size), std::exchange(samples_, 0)});
    plain_.clear();
  }

  /// It ends with the value, which is all that differs between two.
  std::string sample_field_;
  std::string plain_;
  std::string compressed_;
  std::size_t samples_ = 0;
  std::vector<WriteBatch> batches_;
};

/// Most series keep their row from one cycle to the next, and need no lookup.
std::vector<std::size_t> retired_rows(const SeriesTable& last, const SeriesTable& present) {
  std::vector<std::size_t> rows;
  boost::unordered_flat_set<std::uint64_t> moved;
  for (std::size_t row = 0; row < std::max(last.size(), present.size()); ++row) {
    if (row < last.size() && row < present.size() && last.hash(row) == present.hash(row)) {
      continue;
    }
    if (row < last.size()) {
      rows.push_back(row);
    }
    if (row < present.size()) {
      moved.insert(present.hash(row));
    }
  }
  std::erase_if(rows, [&](std::size_t row) { return moved.contains(last.hash(row)); });
  return rows;
}

}  // namespace

SeriesTable WriteEncoder::new_table(Labels added) const {
  SeriesTable table(std::move(added));
  table.reserve_like(last_);
  return table;
}

std::vector<WriteBatch> WriteEncoder::encode(SeriesTable table, WallTime time) {
  BatchWriter writer(time);
  for (std::size_t row = 0; row < table.size(); ++row) {
    writer.add(table, row, std::bit_cast<std::uint64_t>(table.value(row)));
  }
  for (const std::size_t row : retired_rows(last_, table)) {
    writer.add(last_, row, stale_marker);
  }
  last_ = std::move(table);
  return writer.finish();
}

}  // namespace trimtab::exporter
