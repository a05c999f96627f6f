#include "core/notation/selector.h"

#include <algorithm>
#include <optional>

#include "core/number.h"
#include "core/text.h"

namespace trimtab {
namespace {

using Operator = Selector::Operator;
using Term = Selector::Term;

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(trim(text)) {}

  Result<std::vector<Term>> terms() {
    std::vector<Term> result;
    while (!rest_.empty()) {
      if (!result.empty() && !accept(",")) {
        return expected("a comma");
      }
      auto next = term();
      if (!next) {
        return forward_error(next);
      }
      result.push_back(std::move(*next));
    }
    return result;
  }

 private:
  Result<Term> term() {
    const bool negated = accept("!");
    std::string key(word());
    if (key.empty()) {
      return expected("a label key");
    }
    if (!is_kubernetes_label_key(key)) {
      return fail("{} is not a valid label key", quote(key));
    }
    if (negated || rest_.empty() || rest_.starts_with(',')) {
      return Term{std::move(key), negated ? Operator::absent : Operator::exists, {}};
    }
    return comparison(std::move(key)).and_then(check_values);
  }

  Result<Term> comparison(std::string key) {
    const auto with_value = [&](Operator how) { return Term{std::move(key), how, {std::string(word())}}; };
    if (accept("!=")) {
      return with_value(Operator::not_in);
    }
    if (accept("==") || accept("=")) {
      return with_value(Operator::in);
    }
    if (accept(">")) {
      return with_value(Operator::greater);
    }
    if (accept("<")) {
      return with_value(Operator::less);
    }
    const std::string_view keyword = word();
    if (keyword != "in" && keyword != "notin") {
      return fail("expected =, ==, !=, in, notin, > or < after {}", quote(key));
    }
    return with_set({std::move(key), keyword == "in" ? Operator::in : Operator::not_in, {}});
  }

  Result<Term> with_set(Term result) {
    if (!accept("(")) {
      return expected("an opening bracket");
    }
    do {
      result.values.emplace_back(word());
    } while (accept(","));
    if (!accept(")")) {
      return expected("a comma or a closing bracket");
    }
    return result;
  }

  static Result<Term> check_values(Term result) {
    const bool numeric = result.comparison == Operator::greater || result.comparison == Operator::less;
    for (const std::string& value : result.values) {
      if (numeric && !parse_number<std::int64_t>(value)) {
        return fail("{} is not a whole number", quote(value));
      }
      if (!is_kubernetes_label_value(value)) {
        return fail("{} is not a valid label value", quote(value));
      }
    }
    return result;
  }

  bool accept(std::string_view symbol) {
    const bool found = rest_.starts_with(symbol);
    if (found) {
      rest_ = trim(rest_.substr(symbol.size()));
    }
    return found;
  }

  std::string_view word() {
    const std::string_view result = rest_.substr(0, rest_.find_first_of(" \t\r\n=!(),<>"));
    rest_ = trim(rest_.substr(result.size()));
    return result;
  }

  tl::unexpected<Error> expected(std::string_view what) const {
    return fail("expected {} at {}", what, rest_.empty() ? "the end" : quote(rest_));
  }

  std::string_view rest_;
};

bool holds(const Term& term, const std::string* value) {
  const auto listed = [&] { return value != nullptr && std::ranges::count(term.values, *value) > 0; };
  const auto number = [&] { return value != nullptr ? parse_number<std::int64_t>(*value) : std::nullopt; };
  switch (term.comparison) {
    case Operator::in:
      return listed();
    case Operator::not_in:
      return !listed();
    case Operator::exists:
      return value != nullptr;
    case Operator::absent:
      return value == nullptr;
    case Operator::greater:
      return number() > parse_number<std::int64_t>(term.values.front());
    case Operator::less:
      return number() && number() < parse_number<std::int64_t>(term.values.front());
  }
  return false;
}

}  // namespace

Result<Selector> Selector::parse(std::string_view text) {
  return Parser(text).terms().map([](std::vector<Term>&& terms) { return Selector(std::move(terms)); });
}

bool Selector::matches(const Labels& labels) const {
  return std::ranges::all_of(terms_, [&](const Term& term) {
    const auto label = labels.find(term.key);
    return holds(term, label == labels.end() ? nullptr : &label->second);
  });
}

const std::string* Selector::required_value(std::string_view key) const {
  const auto found = std::ranges::find_if(terms_, [&](const Term& term) {
    return term.key == key && term.comparison == Operator::in && term.values.size() == 1;
  });
  return found == terms_.end() ? nullptr : &found->values.front();
}

}  // namespace trimtab
