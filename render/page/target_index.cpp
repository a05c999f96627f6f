#include "render/page/target_index.h"

#include <algorithm>
#include <array>

#include "core/memory/prefetch.h"
#include "core/text.h"

namespace trimtab::render {
namespace {

using rules::Decision;

constexpr std::size_t most_words = 16;

/// The worst first.
BOOST_DEFINE_FIXED_ENUM_CLASS(Health, std::uint8_t, tripped, unknown, suspect, degraded, at_maximum, sound)

bool has_faulty_reading(const Decision& decision) {
  bool found = false;
  decision.for_each_reading([&](const rules::Reading& reading) { found = found || reading.is_fault(); });
  return found;
}

bool is_at_maximum(const Decision& decision) {
  return decision.reason() == rules::Reason::max_replicas && decision.bounds.max > 0;
}

Health health_of(const Decision& decision) {
  if (is_tripped(decision.breaker) || (decision.write && decision.write->in_trouble())) {
    return Health::tripped;
  }
  if (!decision.counts) {
    return Health::unknown;
  }
  if (decision.breaker != breaker::State::closed) {
    return Health::suspect;
  }
  if (!decision.annotation_problems().empty() || decision.unobtainable() > 0 ||
      has_faulty_reading(decision)) {
    return Health::degraded;
  }
  return is_at_maximum(decision) ? Health::at_maximum : Health::sound;
}

/// Into one buffer for all targets, since the cycles wait for the same allocator.
void write_searched_text(const Decision& decision, std::string& text) {
  text.assign(decision.target.name_space).append(1, '/').append(decision.target.name);
  const auto add = [&](std::string_view word) { text.append(1, ' ').append(word); };
  add(decision.pool() != nullptr ? std::string_view(decision.pool()->target.name) : "");
  for (const auto& [label, value] : decision.policy->labels) {
    add(label);
    text.append(1, '=').append(value);
  }
  add(name(decision.breaker));
  add(name(decision.reason()));
  const FaultSet faults = decision.faults();
  for (std::size_t kind = 0; faults.any() && kind < faults.size(); ++kind) {
    if (faults[kind]) {
      add(enum_names<FaultKind>.at(kind));
    }
  }
  std::ranges::transform(text, text.begin(), lower_case_letter);
}

}  // namespace

ListedStates ListedStates::of(const Decision& decision) {
  ListedStates states;
  states.set(ListedState::unhealthy, health_of(decision) != Health::sound);
  states.set(ListedState::bad_data,
             decision.breaker != breaker::State::closed || has_faulty_reading(decision));
  states.set(ListedState::scaling, decision.action() != rules::Action::no_change);
  states.set(ListedState::at_maximum, is_at_maximum(decision));
  states.set(ListedState::cut_by_budget, decision.cut() > 0);
  states.set(ListedState::pinned, decision.pin.has_value());
  states.set(ListedState::paused, decision.paused);
  states.set(ListedState::frozen, decision.frozen_until.has_value());
  states.set(ListedState::shadow, decision.policy->shadow);
  return states;
}

TargetIndex::TargetIndex(const rules::Snapshot& snapshot) {
  std::array<std::vector<Entry>, enum_count<Health>> by_health;
  for (const auto* decisions : {&snapshot.pools, &snapshot.decisions}) {
    for (const auto& decision : *decisions) {
      by_health.at(static_cast<std::size_t>(health_of(*decision)))
          .push_back({decision.get(), ListedStates::of(*decision)});
      if (namespaces_.empty() || namespaces_.back() != decision->target.name_space) {
        namespaces_.emplace_back(decision->target.name_space);
      }
    }
  }
  for (const std::vector<Entry>& entries : by_health) {
    entries_.insert(entries_.end(), entries.begin(), entries.end());
  }
  std::ranges::sort(namespaces_);
  namespaces_.erase(std::ranges::unique(namespaces_).begin(), namespaces_.end());
}

std::vector<TargetIndex::Entry> TargetIndex::select(const TargetFilter& filter) const {
  const std::string lowered = lower_case(filter.search);
  std::vector<std::string_view> words = split(lowered, ' ');
  std::erase(words, "");
  words.resize(std::min(words.size(), most_words));
  std::string text;
  const auto has_words = [&](const Decision& decision) {
    write_searched_text(decision, text);
    return std::ranges::all_of(words,
                               [&](std::string_view word) { return text.find(word) != std::string::npos; });
  };
  std::vector<Entry> found;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    if (!words.empty()) {
      prefetch(entries_[std::min(index + 2, entries_.size() - 1)].decision);
    }
    if ((!filter.state || entry.states.has(*filter.state)) &&
        (filter.name_space.empty() || entry.decision->target.name_space == filter.name_space) &&
        (words.empty() || has_words(*entry.decision))) {
      found.push_back(entry);
    }
  }
  return found;
}

}  // namespace trimtab::render
