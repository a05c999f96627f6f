#include "test/promises/story.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace trimtab::promises {
namespace {

std::string signal_keys(std::string_view first = "load", std::string_view second = "second") {
  return fmt::format(
      "signal = [{{ name = 'load', query = '{0}', per_replica = {2} }}, "
      "{{ name = 'second', query = '{1}', per_replica = {2} }}]\n",
      first, second, load_per_replica);
}

std::string shaping_keys(const Setting& setting) {
  const std::string limit = setting.rate_limit > 0 ? fmt::format("replicas = {}", setting.rate_limit)
                                                   : "replicas = false, percent = false";
  const std::string idle = setting.min == 0 || setting.is_watched()
                               ? fmt::format("idle_after = '{}s'\n", setting.idle_cycles * 15)
                               : "";
  return fmt::format("scale_up = {{ {0} }}\nscale_down = {{ {0}, window = '{1}s' }}\n{2}forecast = {3}\n",
                     limit, setting.window_cycles * 15, idle, setting.has_forecast);
}

std::string breaker_keys(const Setting& setting) {
  constexpr std::array actions{"'freeze'", "'max'", "'fallback', replicas = 12"};
  return fmt::format("breaker = {{ action = {} }}\n", actions.at(static_cast<std::size_t>(setting.action)));
}

std::string target_table(const Setting& setting, std::string_view identity, Replicas extra = 0) {
  return fmt::format("[[target]]\n{}\nmin = {}\nmax = {}\n{}{}{}{}", identity, setting.min,
                     setting.max + extra, setting.has_activity ? "activity = 'activity'\n" : "",
                     shaping_keys(setting), breaker_keys(setting), signal_keys());
}

std::string fleet_tables(const Setting& setting) {
  const auto fleet = [&](std::string_view query, Replicas extra) {
    return target_table(
        setting,
        fmt::format("each.name = 'app'\nforget_after = '{}s'\ncurrent = {{ query = '{}'{} }}",
                    setting.forget_cycles() * 15, query, setting.empty_is_zero ? ", on_empty = 0" : ""),
        extra);
  };
  std::string text = fleet("current", 0);
  if (setting.has_second_fleet) {
    text += fleet("second_current", second_fleet_extra);
  }
  if (setting.has_override) {
    text += target_table(setting, "name = 'web'\neach.name = 'app'\ncurrent = 'current'", override_extra);
  }
  return text;
}

std::string written_tables(const Setting& setting) {
  const std::string identity =
      setting.watches_fleet ? "workloads.kind = 'Deployment'\neach.name = 'app'"
                            : fmt::format("name = 'web'\nworkload = 'Deployment/{}'", setting.web_workload());
  return "[kubernetes]\n" + target_table(setting, identity + "\nwrite = true");
}

std::string pool_tables(const Setting& setting) {
  return fmt::format(R"([kubernetes]
[[pool]]
name = '{name}'
pending_timeout = '1m'
{shaping}{breaker}{pool_signals}variant = [
  {{ workload = 'Deployment/cheap', min = {min}, max = {max}, write = true }},
  {{ workload = 'Deployment/dear', min = 0, max = {max}, cost = 3, capacity = 2, write = true }},
]
[[target]]
workload = 'Deployment/web'
write = true
min = {min}
max = {max}
breaker = {{ action = 'webhook', url = 'http://localhost/never-called' }}
{shaping}{signals})",
                     fmt::arg("name", setting.shares_name ? "web" : "model"), fmt::arg("min", setting.min),
                     fmt::arg("max", setting.max), fmt::arg("shaping", shaping_keys(setting)),
                     fmt::arg("breaker", breaker_keys(setting)), fmt::arg("signals", signal_keys()),
                     fmt::arg("pool_signals", signal_keys("pool_load", "pool_second")));
}

}  // namespace

std::string Setting::toml() const {
  if (kind == Kind::fleet) {
    return fleet_tables(*this);
  }
  if (is_watched()) {
    return kind == Kind::pool ? pool_tables(*this) : written_tables(*this);
  }
  return target_table(*this, "name = 'web'\ncurrent = 'current'");
}

Setting edited(Setting setting, const Episode& episode) {
  if (episode.event == Event::edit_bounds) {
    setting.min = setting.min == 0 ? 0 : 1 + (episode.count % 3);
    setting.max = 20 + (episode.count % 19);
  } else if (episode.event == Event::edit_window) {
    setting.window_cycles = episode.count % 21;
  } else if (episode.event == Event::edit_override) {
    setting.has_override = !setting.has_override;
  } else if (episode.event == Event::edit_to_parked_workload && !setting.watches_fleet) {
    setting.min = std::max(setting.min, 1);
    ++setting.replacements;
  }
  return setting;
}

std::ostream& operator<<(std::ostream& out, const Setting& setting) {
  out << fmt::format("{}: start {}, bounds {} to {}, window {}, rate limit {}, action {}, lag {}, idle {}",
                     name(setting.kind), setting.start, setting.min, setting.max, setting.window_cycles,
                     setting.rate_limit, setting.action, setting.lag, setting.idle_cycles);
  for (const auto& [is_set, flag] :
       {std::pair{setting.dead_band, "dead_band"}, std::pair{setting.has_activity, "has_activity"},
        std::pair{setting.has_override, "has_override"},
        std::pair{setting.has_second_fleet, "has_second_fleet"},
        std::pair{setting.fleets_overlap, "fleets_overlap"},
        std::pair{setting.empty_is_zero, "empty_is_zero"}, std::pair{setting.watches_fleet, "watches_fleet"},
        std::pair{setting.shares_name, "shares_name"}, std::pair{setting.has_forecast, "has_forecast"}}) {
    if (is_set) {
      out << ", " << flag;
    }
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const Episode& episode) {
  return out << fmt::format("{{trouble {}, event {}, {} cycles, load {}, count {}, subject {}}}",
                            name(episode.trouble), name(episode.event), episode.cycles, episode.load,
                            episode.count, episode.subject);
}

std::ostream& operator<<(std::ostream& out, const Story& story) {
  out << story.setting << "; ";
  for (const Episode& episode : story.episodes) {
    out << episode << ' ';
  }
  return out << fmt::format("then load {}, and {} cycles unapplied at {}", story.ending.steady_load,
                            story.ending.unapplied_cycles, story.ending.unapplied_load);
}

}  // namespace trimtab::promises
