#include "rules/target/annotations.h"

#include <algorithm>
#include <cmath>

#include "core/names.h"
#include "core/number.h"
#include "core/text.h"

namespace trimtab::rules {
namespace {

constexpr std::string_view per_replica_prefix = "per-replica.";
constexpr std::size_t most_problems = 8;

/// Leaves `bound` as it is if the text is no count.
Result<void> read_bound(std::string_view text, Replicas ceiling, std::optional<Replicas>& bound) {
  const auto count = parse_number<std::int64_t>(text);
  if (!count || *count < 0) {
    return fail("{} is not a whole number from 0 up", quote(text));
  }
  bound = static_cast<Replicas>(std::min<std::int64_t>(*count, ceiling));
  if (*count > ceiling) {
    return fail("{} is above the configured `max`, so {} is used", *count, ceiling);
  }
  return {};
}

Result<void> read_pause(std::string_view text, std::optional<WallTime>& until) {
  if (const std::string word = lower_case(text); word == "true") {
    until = WallTime::max();
  } else if (word == "false") {
    until.reset();
  } else if (const auto time = parse_rfc3339(text)) {
    until = time;
  } else {
    return fail("{} is not true, false or a time such as 2026-01-02T15:00:00Z", quote(text));
  }
  return {};
}

Result<void> read_end_of_pin(std::string_view text, std::optional<WallTime>& until) {
  const auto time = parse_rfc3339(text);
  if (!time) {
    return fail("{} is not a time such as 2026-01-02T18:00:00+01:00", quote(text));
  }
  until = time;
  return {};
}

Result<void> read_per_replica(std::string_view name, std::string_view text, const ScalingPolicy& policy,
                              const Annotations& last, Annotations& read) {
  const auto signal = std::ranges::find(policy.signals, name, &Signal::name);
  if (signal == policy.signals.end() || !signal->is_total()) {
    return fail("the target has no signal {} with a `per_replica`", quote(name));
  }
  if (const auto value = parse_number<double>(text); value && std::isnormal(*value) && *value > 0) {
    read.per_replica.emplace(name, *value);
    return {};
  }
  if (const auto earlier = last.per_replica.find(name); earlier != last.per_replica.end()) {
    read.per_replica.insert(*earlier);
  }
  return fail("{} is not a number above 0", quote(text));
}

Result<void> read_one(std::string_view key, std::string_view text, const ScalingPolicy& policy,
                      const Annotations& last, Annotations& read) {
  if (key == "min" || key == "max") {
    const auto bound = key == "min" ? &BoundsOverride::min : &BoundsOverride::max;
    if (const auto& earlier = last.bounds.*bound) {
      read.bounds.*bound = std::min(*earlier, policy.bounds.base.max);
    }
    return read_bound(text, policy.bounds.base.max, read.bounds.*bound);
  }
  if (key == "pin" || key == "pin-until") {
    return {};
  }
  if (key == "paused") {
    read.paused_until = last.paused_until;
    return read_pause(text, read.paused_until);
  }
  if (key.starts_with(per_replica_prefix)) {
    return read_per_replica(key.substr(per_replica_prefix.size()), text, policy, last, read);
  }
  return fail(
      "there is no such annotation; there are min, max, pin, pin-until, paused and per-replica.SIGNAL");
}

void note_problem(const Result<void>& done, std::string_view key, Annotations& read) {
  if (!done && read.problems.size() < most_problems) {
    read.problems.push_back(fmt::format("{}: {}", printable(key), done.error().message));
  }
}

/// A count and an end go together only on one object.
Pin read_pin(const Labels& written, Replicas ceiling, const Pin& last, Annotations& read) {
  Pin pin;
  if (const auto count = written.find(pin_annotation); count != written.end()) {
    pin.count = last.count ? std::optional(std::min(*last.count, ceiling)) : std::nullopt;
    note_problem(read_bound(trim(count->second), ceiling, pin.count), count->first, read);
  }
  if (const auto until = written.find(pin_until_annotation); until != written.end()) {
    pin.until = last.until;
    note_problem(read_end_of_pin(trim(until->second), pin.until), until->first, read);
  }
  return pin;
}

}  // namespace

const Pin* Annotations::pin_at(WallTime time) const {
  const auto* found = std::ranges::find_if(
      pins, [&](const Pin& pin) { return pin.count && pin.until.value_or(WallTime::max()) > time; });
  return found != pins.end() ? found : nullptr;
}

Annotations read_annotations(const Labels& written, const ScalingPolicy& policy, std::string_view state_key,
                             const Annotations& last) {
  Labels all = written;
  all.insert(policy.annotations.begin(), policy.annotations.end());
  Annotations read;
  for (const auto& [key, value] : all) {
    if (!key.starts_with(annotation_prefix) || key == state_key) {
      continue;
    }
    note_problem(
        read_one(std::string_view(key).substr(annotation_prefix.size()), trim(value), policy, last, read),
        key, read);
  }
  read.pins = {read_pin(written, policy.bounds.base.max, last.pins.front(), read),
               read_pin(policy.annotations, policy.bounds.base.max, last.pins.back(), read)};
  if (const auto [min, max] = read.bounds; min && max && *min > *max) {
    read.problems.push_back(fmt::format("trimtab/min: {} is above trimtab/max, so {} is used", *min, *max));
  }
  return read;
}

}  // namespace trimtab::rules
