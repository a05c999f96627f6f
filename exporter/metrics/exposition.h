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

  bool operator==(const LabelPair&) const = default;
};

/// Adds `name="value"` to a list of labels.
void append_label(std::string& labels, LabelPair label);

/// The `HELP` and `TYPE` lines.
void append_introduction(std::string& out, const Family& family);
/// Ends a series' line. `value` is finite.
void append_value(std::string& out, double value);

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
