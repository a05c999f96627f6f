#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "rules/observation/answer.h"
#include "rules/policy/rule.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::query {

/// A small number that stands for a request for as long as some rule needs it. Afterwards another may get it.
using RequestId = std::size_t;

/// The distinct queries behind some rules, and which rule reads which. A request is there once however many
/// rules have its query, and for as long as any does.
class Plan {
 public:
  struct Grouping {
    rules::SeriesGrouping how;
    /// Its place is free if it has none.
    std::size_t references = 0;
  };

  struct Request {
    std::string source;
    std::string promql;
    std::string tenant;
    /// The distinct ways in which its series are read.
    std::vector<Grouping> groupings;
    /// It differs whenever those have gained one.
    std::size_t revision = 0;
    /// How many rules have it.
    std::size_t readers = 0;
  };

  struct Position {
    RequestId request;
    std::size_t grouping;
  };

  /// The requests of one rule, each in one list, by its `rules::QueryUse`.
  struct Needs {
    std::vector<RequestId> required;
    std::vector<RequestId> fallbacks;
    std::vector<RequestId> history;
  };

  using FindAnswer = std::function<const rules::Answer&(Position)>;

  Plan() = default;
  explicit Plan(const rules::Rules& rules);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /// Both give the requests that no rule needs any more.
  std::vector<RequestId> upsert(const rules::Rule& rule);
  std::vector<RequestId> remove(const rules::RuleId& rule);

  /// For queries that are no rule's own, under an id that is new. All but the first `required` are fallbacks.
  void add(const rules::RuleId& id, std::span<const rules::Query> queries, std::size_t required);

  const Request& request(RequestId id) const { return requests_[id]; }
  /// Every id is below this.
  std::size_t id_limit() const { return requests_.size(); }
  /// How many a cycle of all the rules sends.
  std::size_t requests_in_a_cycle() const;
  const Needs& needs(const rules::RuleId& rule) const { return readers_.at(rule).needs; }
  rules::Answers answers(const rules::RuleId& rule, const FindAnswer& find) const;

 private:
  struct Binding {
    std::size_t slot;
    Position value;
    std::optional<Position> timestamp;
  };

  struct Reader {
    Needs needs;
    std::vector<Binding> bindings;
  };

  Reader acquire_all(const std::function<void(const rules::QueryVisitor&)>& list);
  Position acquire(const rules::Query& query);
  RequestId add_request(const rules::Query& query);
  std::vector<RequestId> release(const Reader& reader);

  std::deque<Request> requests_;
  std::vector<RequestId> free_;
  /// By source, query and tenant, which point into `requests_`.
  std::map<std::array<std::string_view, 3>, RequestId> ids_;
  std::unordered_map<rules::RuleId, Reader, rules::RuleIdHash> readers_;
};

}  // namespace trimtab::query
