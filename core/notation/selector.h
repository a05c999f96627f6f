#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/labels.h"
#include "core/result.h"

namespace trimtab {

/// A Kubernetes label selector. The empty one matches everything.
class Selector {
 public:
  enum class Operator : std::uint8_t { in, not_in, exists, absent, greater, less };

  struct Term {
    std::string key;
    Operator comparison;
    std::vector<std::string> values;

    bool operator==(const Term&) const = default;
  };

  Selector() = default;
  explicit Selector(std::vector<Term> terms) : terms_(std::move(terms)) {}
  static Result<Selector> parse(std::string_view text);

  const std::vector<Term>& terms() const { return terms_; }
  bool matches(const Labels& labels) const;
  /// The only value of `key` that can match, if there is one: it lets a caller look up instead of scan.
  const std::string* required_value(std::string_view key) const;

  bool operator==(const Selector&) const = default;

 private:
  std::vector<Term> terms_;
};

}  // namespace trimtab
