#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "core/labels.h"

namespace trimtab::exporter {

struct Family {
  std::string_view name;
  /// Both are literals.
  std::string_view type;
  std::string_view help;
};

/// As it is, with nothing escaped.
struct LabelPair {
  std::string_view name;
  std::string_view value;

  bool operator==(const LabelPair&) const = default;
};

/// Takes a snapshot's samples, for one format or another. They come subject by subject, as targets and
/// records lie in memory, and not family by family.
class SampleSink {
 public:
  virtual ~SampleSink() = default;

  /// Gives its number. `usual_size` is about how many samples it has, if it has any.
  virtual std::size_t add_family(const Family& family, std::size_t usual_size) = 0;
  /// The labels of the samples that are added from now on.
  virtual void begin_subject(std::initializer_list<LabelPair> first, const Labels& rest) = 0;
  /// `value` is finite. The texts of `more_labels` last until the last sample has been added.
  virtual void add(std::size_t family, double value, std::initializer_list<LabelPair> more_labels) = 0;
};

/// Adds the samples of one family.
class FamilySamples {
 public:
  FamilySamples(SampleSink& sink, const Family& family, std::size_t usual_size)
      : sink_(&sink), family_(sink.add_family(family, usual_size)) {}

  void add(double value, std::initializer_list<LabelPair> more_labels = {}) const {
    sink_->add(family_, value, more_labels);
  }

 private:
  SampleSink* sink_;
  std::size_t family_;
};

}  // namespace trimtab::exporter
