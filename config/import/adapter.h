#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/import/fields.h"
#include "core/result.h"

namespace trimtab::config {

/// One of prometheus-adapter's rules: which series it serves under which name, and by what query.
class AdapterRule {
 public:
  enum class Api : std::uint8_t { custom, external };

  /// What the keys that it leaves out have come to is noted in `noted`.
  AdapterRule(const Fields& written, Api api, Draft& noted);
  /// What is assumed of a metric that no rule has: it is a series of that name.
  explicit AdapterRule(Api api);

  Api api() const { return api_; }
  /// The name of the series that it would serve as that metric, if there is one.
  std::optional<std::string> series_for(const std::string& metric) const;
  bool names_its_series() const { return !series_.empty(); }
  /// How much of a metric's name it dictates, and so how likely a metric that fits is to be its own.
  std::size_t specificity() const;
  /// The label that holds the name of a `pod`, a `namespace` or another kind of object. Empty if none does.
  std::string label_for(const std::string& resource) const;
  Result<std::string> query(const std::string& series, const std::string& matchers,
                            const std::string& group_by) const;

  /// A `[[record]]` that serves the same to HPAs. It fails if the rule is for any number of series.
  Result<Draft> as_record() const;

 private:
  std::optional<std::string> rename(const std::string& series) const;
  bool selects(const std::string& series) const;
  std::string undo_rename(const std::string& metric) const;

  Api api_;
  /// One of the two is empty: the name of its series, and the regular expression for them.
  std::string series_;
  std::string series_pattern_;
  /// Each regular expression with whether a name has to match it, or must not.
  std::vector<std::pair<std::string, bool>> filters_;
  std::string matches_ = ".*";
  std::string as_;
  /// By resource.
  Labels labels_;
  std::string label_template_ = "<<.Resource>>";
  bool is_namespaced_ = true;
  std::string query_ = "sum(<<.Series>>{<<.LabelMatchers>>}) by (<<.GroupBy>>)";
};

}  // namespace trimtab::config
