#include "exporter/remote/series_table.h"

#include <algorithm>

#include <boost/container_hash/hash.hpp>
#include <protozero/pbf_writer.hpp>

#include "exporter/remote/fields.h"

namespace trimtab::exporter {

std::size_t SeriesTable::add_family(const Family& family, std::size_t /*usual_size*/) {
  columns_.push_back({std::string(family.name)});
  return columns_.size() - 1;
}

void SeriesTable::begin_subject(std::initializer_list<LabelPair> first, const Labels& rest) {
  for (const LabelPair label : first) {
    gather(label, rest);
  }
  for (const auto& [name, value] : rest) {
    gather({name, value}, rest);
  }
  for (const auto& [name, value] : added_) {
    gathered_.push_back({name, value});
  }
  subject_ = store_gathered();
}

void SeriesTable::add(std::size_t family, double value, std::initializer_list<LabelPair> more_labels) {
  Column& column = columns_[family];
  if (!column.last_kind || !std::ranges::equal(more_labels, column.last_pairs)) {
    column.last_pairs = more_labels;
    gathered_.push_back({"__name__", column.name});
    for (const LabelPair label : more_labels) {
      gather(label, {});
    }
    column.last_kind = store_gathered();
  }
  rows_.push_back({subject_, *column.last_kind, value});
}

void SeriesTable::reserve_like(const SeriesTable& other) {
  text_.reserve(other.text_.size());
  labels_.reserve(other.labels_.size());
  runs_.reserve(other.runs_.size());
  rows_.reserve(other.rows_.size());
}

// To Prometheus an empty label is none, and remote write forbids it.
void SeriesTable::gather(LabelPair label, const Labels& beside) {
  if (added_.contains(label.name)) {
    std::string name(label.name);
    while (added_.contains(name) || beside.contains(name)) {
      name.insert(0, "exported_");
    }
    label.name = *exported_names_.insert(std::move(name)).first;
  }
  if (!label.value.empty()) {
    gathered_.push_back(label);
  }
}

std::uint32_t SeriesTable::store_gathered() {
  const auto size_of = [](const auto& sequence) { return static_cast<std::uint32_t>(sequence.size()); };
  std::ranges::sort(gathered_, {}, &LabelPair::name);
  Run run{size_of(labels_), size_of(gathered_), size_of(text_)};
  for (const auto& [name, value] : gathered_) {
    const std::uint32_t start = size_of(text_);
    protozero::pbf_writer series(text_);
    protozero::pbf_writer label(series, fields::series_label,
                                fields::size_of(name.size()) + fields::size_of(value.size()));
    label.add_string(fields::label_name, name.data(), name.size());
    labels_.push_back({start, size_of(text_) - size_of(name), size_of(name)});
    label.add_string(fields::label_value, value.data(), value.size());
  }
  gathered_.clear();
  run.end = size_of(text_);
  run.hash = std::hash<std::string_view>()(std::string_view(text_).substr(run.start));
  runs_.push_back(run);
  return size_of(runs_) - 1;
}

std::uint64_t SeriesTable::hash(std::size_t row) const {
  std::size_t both = runs_[rows_[row].subject].hash;
  boost::hash_combine(both, runs_[rows_[row].kind].hash);
  return both;
}

std::size_t SeriesTable::labels_size(std::size_t row) const {
  const Run& subject = runs_[rows_[row].subject];
  const Run& kind = runs_[rows_[row].kind];
  return (subject.end - subject.start) + (kind.end - kind.start);
}

void SeriesTable::append_labels(std::size_t row, std::string& out) const {
  const Run& subject = runs_[rows_[row].subject];
  const Run& kind = runs_[rows_[row].kind];
  const auto start_of = [&](const Run& run, std::uint32_t index) {
    return index < run.count ? labels_[run.first + index].start : run.end;
  };
  const auto append = [&](const Run& run, std::uint32_t from, std::uint32_t to) {
    if (to > from) {
      out.append(&text_[start_of(run, from)], start_of(run, to) - start_of(run, from));
    }
  };
  std::uint32_t done = 0;
  for (std::uint32_t index = 0; index < kind.count; ++index) {
    const std::string_view name = name_of(labels_[kind.first + index]);
    const std::uint32_t from = done;
    while (done < subject.count && name_of(labels_[subject.first + done]) < name) {
      ++done;
    }
    append(subject, from, done);
    append(kind, index, index + 1);
  }
  append(subject, done, subject.count);
}

}  // namespace trimtab::exporter
