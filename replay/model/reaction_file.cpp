#include "replay/model/reaction_file.h"

#include <chrono>
#include <string_view>

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

Reaction::Rollout read_rollout(config::Section section) {
  section.require({"at"});
  Reaction::Rollout rollout{section.duration("at").value_or(Duration::zero())};
  rollout.surge = section.number_above("surge", 0).value_or(rollout.surge);
  rollout.min_ready = section.duration("min_ready", {}, 24h).value_or(rollout.min_ready);
  if (rollout.surge > 1) {
    section.report("surge", "`surge` must be at most 1; 0.25 means 25%");
  }
  section.finish();
  return rollout;
}

Reaction::Slowdown read_slowdown(config::Section section) {
  section.require({"at", "latency"});
  const Duration from = section.duration("at").value_or(Duration::zero());
  const Reaction::Slowdown slowdown{from, section.duration("until", from).value_or(Duration::max()),
                                    section.number_above("latency", 0).value_or(0)};
  section.finish();
  return slowdown;
}

}  // namespace

Reaction read_reaction(config::Section section) {
  section.require({"signals", "capacity"});
  Reaction reaction{.offered = section.text("offered").value_or(""),
                    .capacity = section.number_above("capacity", 0).value_or(1),
                    .startup_cpu = section.number_above("startup_cpu", 0).value_or(0),
                    .scrape_interval = section.duration("scrape_interval", 1s, 5min),
                    .stale_markers = section.flag("stale_markers") || !section.is_unset("stale_markers"),
                    .counter_glitch = section.duration("counter_glitch")};
  reaction.latency = section.number_above("latency", 0).value_or(reaction.latency);
  config::Section signals = section.table("signals");
  for (const std::string_view name : signals.keys()) {
    if (const auto measure = signals.choice<Measure>(name)) {
      reaction.signals.emplace(name, *measure);
    }
  }
  if (section.has("rollout")) {
    reaction.rollout = read_rollout(section.table("rollout"));
  }
  if (section.has("slowdown")) {
    reaction.slowdown = read_slowdown(section.table("slowdown"));
  }
  section.finish();
  return reaction;
}

}  // namespace trimtab::replay
