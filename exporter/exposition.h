#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace trimtab::exporter {

struct Family {
  std::string_view name;
  std::string_view type;
  std::string_view help;
};

struct LabelPair {
  std::string_view name;
  std::string_view value;
};

/// Adds `name="value"` to a list of labels.
void append_label(std::string& labels, LabelPair label);

/// Writes the series of one family in Prometheus's text format. One without series leaves no trace.
class FamilyWriter {
 public:
  FamilyWriter(const Family& family, std::string& out) : family_(family), out_(out) {}

  /// `labels` comes from `append_label`, and `value` is finite.
  void add(std::string_view labels, double value, std::initializer_list<LabelPair> more_labels = {});

 private:
  Family family_;
  std::string& out_;
  bool introduced_ = false;
};

}  // namespace trimtab::exporter
