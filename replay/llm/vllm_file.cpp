#include "replay/llm/vllm_file.h"

#include <chrono>
#include <limits>

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

/// The limits keep the number of steps and of requests in a replay within reason.
double read_between(config::Section& section, std::string_view key, double lowest, double highest,
                    double otherwise) {
  const double value = section.number(key).value_or(otherwise);
  if (value < lowest || value > highest) {
    section.report(key, fmt::format("`{}` must be from {} to {}", key, lowest, highest));
    return otherwise;
  }
  return value;
}

RequestLengths read_lengths(config::Section& section, RequestLengths otherwise) {
  return {read_between(section, "prompt_tokens", 1, 1e7, otherwise.prompt),
          read_between(section, "answer_tokens", 1, 1e7, otherwise.answer)};
}

VllmReplicaSettings read_replica(config::Section& section) {
  const VllmReplicaSettings usual;
  return {read_between(section, "cache_tokens", 100, 1e9, usual.cache_tokens),
          read_between(section, "prefill_tokens_per_second", 1, 1e9, usual.prefill_tokens_per_second),
          read_between(section, "step_seconds", 0.001, 60, usual.step_seconds),
          read_between(section, "step_seconds_per_token", 0, 1, usual.step_seconds_per_token),
          section.duration("patience", 1s, 1h).value_or(usual.patience)};
}

void read_vllm(config::Section section, VllmReaction& reaction) {
  reaction.replica = read_replica(section);
  reaction.lengths = read_lengths(section, reaction.lengths);
  reaction.seed =
      static_cast<unsigned>(section.integer("seed", 0, std::numeric_limits<int>::max()).value_or(1));
  config::Section speeds = section.table("speed");
  for (const std::string_view name : speeds.keys()) {
    reaction.speeds.emplace(name, read_between(speeds, name, 0.01, 100, 1));
  }
  if (section.has("change")) {
    config::Section change = section.table("change");
    change.require({"at"});
    reaction.change = {change.duration("at").value_or(Duration::zero()),
                       read_lengths(change, reaction.lengths)};
    change.finish();
  }
  section.finish();
}

}  // namespace

VllmReaction read_vllm_reaction(config::Section section) {
  VllmReaction reaction{.offered = section.text("offered").value_or(""),
                        .scrape_interval = section.duration("scrape_interval", 1s, 2min)};
  config::Section signals = section.table("signals");
  for (const std::string_view name : signals.keys()) {
    if (const auto measure = signals.choice<VllmMeasure>(name)) {
      reaction.signals.emplace(name, *measure);
    }
  }
  read_vllm(section.table("vllm"), reaction);
  section.finish();
  return reaction;
}

}  // namespace trimtab::replay
