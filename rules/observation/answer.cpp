#include "rules/observation/answer.h"

#include <functional>
#include <list>
#include <memory_resource>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

namespace trimtab::rules {

/// It is filled and dropped in every cycle, so it allocates nothing for a target that has one value.
class Answer::ByTarget {
 public:
  ByTarget(bool by_namespace, std::size_t expected) : by_namespace_(by_namespace) {
    entries_.reserve(expected);
  }

  void add(std::string_view name_space, std::string_view name, double value) {
    if (const auto [entry, is_new] = entries_.try_emplace(kept_key(name_space, name), Entry{value});
        !is_new) {
      group_for(entry->second).values.push_back(value);
    }
  }

  void add_text(std::string_view name_space, std::string_view name, Text text) {
    add(name_space, name, text.value);
    group_for(entries_.at(key(name_space, name))).texts.push_back(std::move(text));
  }

  std::span<const double> values(const TargetId& target) const {
    const auto found = entries_.find(key(target.name_space, target.name));
    if (found == entries_.end()) {
      return {};
    }
    const auto& [first, group] = found->second;
    return group == nullptr ? std::span(&first, 1)
                            : std::span(std::as_const(group->values).data(), group->values.size());
  }

  std::span<const Text> texts(const TargetId& target) const {
    const auto found = entries_.find(key(target.name_space, target.name));
    return found == entries_.end() || found->second.group == nullptr ? std::span<const Text>()
                                                                     : found->second.group->texts;
  }

  std::vector<TargetId> targets() const {
    std::vector<TargetId> all;
    all.reserve(entries_.size());
    for (const auto& [names, entry] : entries_) {
      all.push_back({std::string(names.first), std::string(names.second)});
    }
    return all;
  }

  std::size_t size() const { return entries_.size(); }

 private:
  using Key = std::pair<std::string_view, std::string_view>;

  struct KeyHash {
    std::size_t operator()(const Key& names) const {
      const std::hash<std::string_view> hash;
      return (hash(names.first) * 31) ^ hash(names.second);
    }
  };

  struct Entry {
    double first;
    /// With the first value, if there is more than that.
    Group* group = nullptr;
  };

  Key key(std::string_view name_space, std::string_view name) const {
    return {by_namespace_ ? name_space : "", name};
  }

  Key kept_key(std::string_view name_space, std::string_view name) {
    const auto keep = [this](std::string_view text) {
      auto* copy = static_cast<char*>(names_.allocate(text.size(), 1));
      return std::string_view(copy, text.copy(copy, text.size()));
    };
    if (by_namespace_ && name_space != last_namespace_) {
      last_namespace_ = keep(name_space);
    }
    return {last_namespace_, keep(name)};
  }

  Group& group_for(Entry& entry) {
    if (entry.group == nullptr) {
      entry.group = &groups_.emplace_back(Group{{entry.first}});
    }
    return *entry.group;
  }

  bool by_namespace_;
  std::pmr::monotonic_buffer_resource names_;
  std::string_view last_namespace_;
  boost::unordered_flat_map<Key, Entry, KeyHash> entries_;
  std::list<Group> groups_;
};

Answer::Answer(Fault failure) : failure_(std::move(failure)) {}

Answer::Answer(const std::optional<Join>& each, std::size_t expected_series)
    : by_target_(each ? std::make_unique<ByTarget>(each->namespace_label.has_value(), expected_series)
                      : nullptr) {}

Answer::Answer(Answer&& other) noexcept = default;
Answer& Answer::operator=(Answer&& other) noexcept = default;
Answer::~Answer() = default;

void Answer::add(std::string_view name_space, std::string_view name, double value) {
  if (by_target_) {
    by_target_->add(name_space, name, value);
  } else {
    whole_.values.push_back(value);
  }
}

void Answer::add_text(std::string_view name_space, std::string_view name, Text text) {
  if (by_target_) {
    by_target_->add_text(name_space, name, std::move(text));
  } else {
    whole_.values.push_back(text.value);
    whole_.texts.push_back(std::move(text));
  }
}

std::span<const double> Answer::values_for(const TargetId& target) const {
  return by_target_ ? by_target_->values(target) : std::span(whole_.values.data(), whole_.values.size());
}

std::span<const Answer::Text> Answer::texts_for(const TargetId& target) const {
  return by_target_ ? by_target_->texts(target) : whole_.texts;
}

std::span<const double> Answer::values_of(const Labels& labels) const {
  const auto found = series_.find(labels);
  return found == series_.end() ? std::span<const double>() : found->second;
}

std::vector<TargetId> Answer::targets() const {
  return by_target_ ? by_target_->targets() : std::vector<TargetId>();
}

std::size_t Answer::target_count() const {
  return by_target_ ? by_target_->size() : 0;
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
