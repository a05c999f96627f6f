#include "exporter/remote/write_encoder.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>
#include <protozero/pbf_writer.hpp>
#include <snappy.h>

#include "exporter/remote/fields.h"

namespace trimtab::exporter {
namespace {

/// Before compression. It is half of what Amazon and Azure take.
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
    const std::size_t size = table.labels_size(row) + sample_field_.size();
    if (const std::size_t needed = used_ + size + protozero::max_varint_length + 1; needed > plain_.size()) {
      plain_.resize(2 * needed);
    }
    char* out = fields::begin(&plain_[used_], fields::request_series, size);
    out = std::ranges::copy(sample_field_, table.copy_labels(row, out)).out;
    std::memcpy(out - sizeof value, &value, sizeof value);
    used_ = static_cast<std::size_t>(out - plain_.data());
    ++samples_;
    if (used_ >= full_batch_size) {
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
    compressed_.resize(std::max(compressed_.size(), snappy::MaxCompressedLength(used_)));
    std::size_t size = 0;
    snappy::RawCompress(plain_.data(), used_, compressed_.data(), &size);
    batches_.push_back({compressed_.substr(0, size), std::exchange(samples_, 0)});
    used_ = 0;
  }

  /// It ends with the value, which is all that differs between two.
  std::string sample_field_;
  std::string plain_;
  std::size_t used_ = 0;
  std::string compressed_;
  std::size_t samples_ = 0;
  std::vector<WriteBatch> batches_;
};

/// Most series keep their order from one cycle to the next, and need no lookup. Where a subject has gained or
/// lost one, the two tables are in step again at the next subject.
std::vector<std::size_t> retired_rows(const SeriesTable& last, const SeriesTable& present) {
  std::vector<std::size_t> rows;
  boost::unordered_flat_set<std::uint64_t> moved;
  std::uint64_t subject = 0;
  for (std::size_t old = 0, fresh = 0; old < last.size() || fresh < present.size();) {
    const bool has_old = old < last.size();
    const bool has_fresh = fresh < present.size();
    if (has_old && has_fresh && last.hash(old) == present.hash(fresh)) {
      subject = last.subject_hash(old++);
      ++fresh;
    } else if (!has_fresh || (has_old && last.subject_hash(old) == subject)) {
      rows.push_back(old++);
    } else if (!has_old || present.subject_hash(fresh) == subject) {
      moved.insert(present.hash(fresh++));
    } else {
      rows.push_back(old++);
      moved.insert(present.hash(fresh++));
    }
  }
  std::erase_if(rows, [&](std::size_t row) { return moved.contains(last.hash(row)); });
  return rows;
}

}  // namespace

SeriesTable WriteEncoder::new_table(const Labels& added) const {
  SeriesTable table(added);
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
