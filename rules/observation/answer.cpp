#include "rules/observation/answer.h"

#include <utility>

namespace trimtab::rules {

struct Answer::Tables {
  Tables(ByName<double>::Builder added_values, ByName<Text>::Builder added_texts,
         ByName<double>::Builder added_series, Order& order)
      : values(std::move(added_values), order.values),
        texts(std::move(added_texts), order.texts),
        series(std::move(added_series), order.series) {}

  ByName<double> values;
  ByName<Text> texts;
  ByName<double> series;
};

Answer::Answer() = default;
Answer::Answer(Fault failure) : failure_(std::move(failure)) {}
Answer::Answer(double value) : values_{value} {}
Answer::Answer(Answer&& other) noexcept = default;
Answer& Answer::operator=(Answer&& other) noexcept = default;
Answer::~Answer() = default;

std::span<const double> Answer::values_for(const TargetId& target) const {
  return joined_by_ == JoinedBy::nothing ? std::span(values_.data(), values_.size())
                                         : tables_->values.find(key(target.name_space, target.name));
}

std::span<const Answer::Text> Answer::texts_for(const TargetId& target) const {
  return joined_by_ == JoinedBy::nothing ? texts_ : tables_->texts.find(key(target.name_space, target.name));
}

std::vector<TargetId> Answer::targets() const {
  std::vector<TargetId> all;
  all.reserve(target_count());
  for (std::size_t index = 0; index < target_count(); ++index) {
    const auto [name_space, name] = tables_->values.name(index);
    all.push_back({std::string(name_space), std::string(name)});
  }
  return all;
}

std::size_t Answer::target_count() const {
  return tables_ ? tables_->values.size() : 0;
}

std::size_t Answer::series_count() const {
  return tables_ ? tables_->series.size() : 0;
}

Answer::Series Answer::series(std::size_t index) const {
  return {tables_->series.name(index).second, tables_->series.values(index)};
}

std::span<const double> Answer::values_of(std::string_view labels) const {
  return tables_ ? tables_->series.find({"", labels}) : std::span<const double>();
}

Answer::Builder::Builder(const std::optional<Join>& each) {
  if (each) {
    answer_.joined_by_ = each->namespace_label ? JoinedBy::namespace_and_name : JoinedBy::name;
  }
}

void Answer::Builder::add(std::string_view name_space, std::string_view name, double value) {
  if (answer_.joined_by_ == JoinedBy::nothing) {
    answer_.values_.push_back(value);
  } else {
    values_.add(answer_.key(name_space, name), value);
  }
}

void Answer::Builder::add_text(std::string_view name_space, std::string_view name, Text text) {
  add(name_space, name, text.value);
  if (answer_.joined_by_ == JoinedBy::nothing) {
    answer_.texts_.push_back(std::move(text));
  } else {
    texts_.add(answer_.key(name_space, name), std::move(text));
  }
}

Answer Answer::Builder::build(Order& order) && {
  if (answer_.joined_by_ != JoinedBy::nothing || !series_.empty()) {
    answer_.tables_ =
        std::make_unique<const Tables>(std::move(values_), std::move(texts_), std::move(series_), order);
  }
  return std::move(answer_);
}

Answer Answer::Builder::build() && {
  Order unknown;
  return std::move(*this).build(unknown);
}

// Age comes before the values: an old NaN is no sign of idleness, and neither is a series that stopped long
// ago.
std::optional<Fault> judge_answer(const Query& query, const QueryAnswer& answer, bool has_series,
                                  std::span<const double> timestamps, WallTime now) {
  if (answer.value->failure() || answer.timestamp == nullptr) {
    return answer.value->failure();
  }
  if (const auto& failure = answer.timestamp->failure()) {
    return Fault{failure->kind, "`timestamp`: " + failure->detail};
  }
  return has_series || !timestamps.empty() ? breaker::judge_age(timestamps, query.max_age, now)
                                           : std::nullopt;
}

}  // namespace trimtab::rules
