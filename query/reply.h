#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/fault.h"
#include "net/client/http_client.h"
#include "query/request.h"

namespace trimtab::query {

struct Label {
  std::string_view name;
  std::string_view value;
};

/// The result of an instant query. A scalar is one series without labels.
class InstantVector {
 public:
  struct Series {
    std::span<const Label> labels;
    double value;

    /// Empty if there is none, which to Prometheus is the same thing.
    std::string_view label(std::string_view name) const {
      for (const Label& each : labels) {
        if (each.name == name) {
          return each.value;
        }
      }
      return "";
    }
  };

  void reserve(std::size_t series, std::size_t labels_of_each);
  void add_label(std::string_view name, std::string_view value) { labels_.emplace_back(name, value); }
  /// Ends a series that has the labels added since the last one.
  void end_series(double value) { ends_.emplace_back(labels_.size(), value); }

  std::size_t size() const { return ends_.size(); }
  Series operator[](std::size_t index) const {
    const std::size_t first = index == 0 ? 0 : ends_[index - 1].labels;
    return {{labels_.data() + first, ends_[index].labels - first}, ends_[index].value};
  }

  /// Set if no URL has given a whole answer, so that these are only some of the series.
  std::optional<Fault> partial;
  /// How many further series were taken from the reply while it was arriving.
  std::size_t in_slices = 0;

 private:
  struct End {
    std::size_t labels;
    double value;
  };

  std::vector<Label> labels_;
  std::vector<End> ends_;
};

/// Also `+Inf` and `NaN`.
std::optional<double> parse_sample_value(std::string_view text);

using Reply = tl::expected<InstantVector, Fault>;

/// Null if it is whole.
const Fault* fault_of(const Reply& reply);

/// One vector for each step.
using RangeReply = tl::expected<std::vector<InstantVector>, Fault>;

/// Turns whatever came back from Prometheus into series or a named fault.
class ReplyParser {
 public:
  ReplyParser();
  ~ReplyParser();

  /// The labels point into this parser, and last until the next call.
  Reply parse(const net::TransferResult& transfer, std::span<const std::string> ignored_warnings = {},
              std::size_t in_slices = 0);
  RangeReply parse_range(const net::TransferResult& transfer, const Steps& steps,
                         std::span<const std::string> ignored_warnings = {}, std::size_t in_slices = 0);
  /// The series of a body that `parse` has found to be partial.
  Reply parse_partial(const std::string& body, std::size_t in_slices);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace trimtab::query
