#pragma once

#include <vector>

#include "query/plan.h"
#include "query/reply.h"
#include "rules/observation/answer.h"

namespace trimtab::query {

/// Sorts a reply's series by the target that their labels name. One that names none is left out.
class Joiner {
 public:
  explicit Joiner(const rules::SeriesGrouping& grouping) : grouping_(grouping), answer_(grouping.each) {}

  /// For a slice of the reply, which has come before the rest.
  void add(const InstantVector& vector);
  rules::Answer finish(const Reply& rest, rules::Answer::Order& order) &&;

 private:
  void add_with_labels(const InstantVector::Series& series);
  void add_to_target(const InstantVector::Series& series);

  rules::SeriesGrouping grouping_;
  rules::Answer::Builder answer_;
  std::size_t series_ = 0;
  bool has_joined_ = false;
  /// Only so that no series has to allocate one.
  std::string key_;
};

/// Joins the replies to one request, one after another, for each of its groupings.
class RequestJoiner {
 public:
  /// Not if it has to see all the series in order to tell which pods are scraped twice.
  static bool takes_slices(const Plan::Request& request);

  /// The answer for a grouping that the request gains after this is not whole.
  void add_slice(const InstantVector& slice, const Plan::Request& request);
  void drop_slices() { joiners_.clear(); }
  /// The slices count only if they are of this reply.
  std::vector<rules::Answer> finish(const Reply& reply, const Plan::Request& request);

 private:
  std::vector<Joiner> joiners_;
  std::vector<rules::Answer::Order> orders_;
};

}  // namespace trimtab::query
