#include "exporter/remote/series_table.h"

#include <algorithm>

#include "exporter/remote/fields.h"

namespace trimtab::exporter {
namespace {

constexpr std::string_view name_label = "__name__";

/// The first letter nearly always decides, which spares a call for each label of each sample.
constexpr auto sorts_before = [](std::string_view left, std::string_view right) {
  return left[0] != right[0] ? std::char_traits<char>::lt(left[0], right[0]) : left < right;
};

}  // namespace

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
    gathered_.push_back({name_label, column.name});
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
  const auto is_added = [this](std::string_view name) {
    return std::ranges::any_of(added_, [&](const auto& added) { return added.first == name; });
  };
  if (is_added(label.name)) {
    std::string name(label.name);
    while (is_added(name) || beside.contains(name)) {
      name.insert(0, "exported_");
    }
    label.name = *exported_names_.insert(std::move(name)).first;
  }
  if (!label.name.empty() && !label.value.empty()) {
    gathered_.push_back(label);
  }
}

std::uint32_t SeriesTable::store_gathered() {
  const auto size_of = [](const auto& sequence) { return static_cast<std::uint32_t>(sequence.size()); };
  std::ranges::sort(gathered_, sorts_before, &LabelPair::name);
  Run run{.first = size_of(labels_),
          .count = size_of(gathered_),
          .start = size_of(text_),
          .follows_name = gathered_.empty() || sorts_before(name_label, gathered_.front().name)};
  for (const auto& [name, value] : gathered_) {
    const std::uint32_t start = size_of(text_);
    const std::size_t size = fields::size_of(name.size()) + fields::size_of(value.size());
    text_.resize(start + fields::size_of(size));
    char* const name_start = fields::begin(fields::begin(&text_[start], fields::series_label, size),
                                           fields::label_name, name.size());
    std::ranges::copy(
        value, fields::begin(std::ranges::copy(name, name_start).out, fields::label_value, value.size()));
    labels_.push_back({start, static_cast<std::uint32_t>(name_start - text_.data()), size_of(name)});
  }
  gathered_.clear();
  run.end = size_of(text_);
  run.hash = std::hash<std::string_view>()(std::string_view(text_).substr(run.start));
  runs_.push_back(run);
  return size_of(runs_) - 1;
}

char* SeriesTable::copy_labels(std::size_t row, char* out) const {
  const Run& subject = runs_[rows_[row].subject];
  const Run& kind = runs_[rows_[row].kind];
  if (subject.follows_name && kind.count == 1) {
    return std::copy_n(text_.data() + subject.start, subject.size(),
                       std::copy_n(text_.data() + kind.start, kind.size(), out));
  }
  const auto start_of = [&](const Run& run, std::uint32_t index) {
    return text_.data() + (index < run.count ? labels_[run.first + index].start : run.end);
  };
  std::uint32_t done = 0;
  for (std::uint32_t index = 0; index < kind.count; ++index) {
    const std::uint32_t from = done;
    while (done < subject.count &&
           sorts_before(name_of(labels_[subject.first + done]), name_of(labels_[kind.first + index]))) {
      ++done;
    }
    out = std::copy(start_of(subject, from), start_of(subject, done), out);
    out = std::copy(start_of(kind, index), start_of(kind, index + 1), out);
  }
  return std::copy(start_of(subject, done), start_of(subject, subject.count), out);
}

}  // namespace trimtab::exporter
