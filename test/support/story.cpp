#include "test/support/story.h"

#include <array>
#include <cmath>

namespace trimtab::test {
namespace {

using Event = Episode::Event;

void script(Scenario& scenario, Event event, double load, Replicas shown) {
  scenario.set("current", shown).set("load", load).set("second", load / 2);
  const std::map<Event, double> bad_values{
      {Event::nan, NAN}, {Event::infinite, HUGE_VAL}, {Event::negative, -load - 1}};
  if (const auto bad = bad_values.find(event); bad != bad_values.end()) {
    scenario.set("load", bad->second).set("second", bad->second);
  } else if (event == Event::empty) {
    scenario.empty("load");
  } else if (event == Event::ambiguous) {
    scenario.add_pods("load", 1, load);
  } else if (event == Event::spike) {
    scenario.set("load", load * 100);
  } else if (event == Event::dead_second_signal) {
    scenario.fail("second");
  } else if (event == Event::dead_current) {
    scenario.fail("current");
  } else if (event == Event::outage) {
    scenario.fail("current").fail("load").fail("second");
  }
}

bool happens_once(Event event) {
  return event == Event::drift || event == Event::reload || event == Event::restart ||
         event == Event::cold_restart;
}

class Stage {
 public:
  explicit Stage(const Setting& setting)
      : toml_(setting.toml()),
        scenario_(toml_),
        twin_(toml_),
        hpa_(setting.start, {setting.dead_band ? 0.1 : 0.0, setting.lag}) {}

  Frame run_cycle(const Episode& episode, Event event) {
    if (event == Event::drift) {
      hpa_.overwrite(episode.drift_to);
    }
    Frame frame{.event = event, .shown = hpa_.scrape()};
    script(scenario_, event, episode.load, frame.shown);
    script(twin_, event, episode.load, frame.shown);
    const Replicas undisturbed = std::min(scenario_.cycle(), twin_.cycle());
    if (disturb(event)) {
      frame.undisturbed = undisturbed;
      scenario_.repeat();
    }
    frame.time = scenario_.now();
    frame.decision = scenario_.snapshot()->decisions.at(0);
    if (frame.desired() >= 0 && event != Event::stuck_hpa) {
      hpa_.sync(frame.desired(), event == Event::rollout);
    }
    frame.replicas = hpa_.replicas();
    return frame;
  }

 private:
  bool disturb(Event event) {
    if (event == Event::reload) {
      scenario_.configure(toml_);
    } else if (event == Event::restart || event == Event::cold_restart) {
      scenario_.restart(event == Event::restart ? Scenario::Past::readable : Scenario::Past::lost);
    } else {
      return false;
    }
    return true;
  }

  std::string toml_;
  Scenario scenario_;
  /// Reads the same, and is never disturbed.
  Scenario twin_;
  ModelHpa hpa_;
};

}  // namespace

std::string Setting::toml() const {
  constexpr std::array actions{"'freeze'", "'max'", "'fallback', replicas = 12"};
  const std::string limit =
      rate_limit > 0 ? fmt::format("replicas = {}", rate_limit) : "replicas = false, percent = false";
  return web_target(fmt::format("max = {}\nmin = {}\nscale_up = {{ {} }}\nscale_down = {{ {}, window = '{}s' "
                                "}}\nbreaker = {{ action = {} }}",
                                max, min, limit, limit, window_cycles * 15,
                                actions.at(static_cast<std::size_t>(action)))) +
         "[[target.signal]]\nname = 'second'\nquery = 'second'\nper_replica = 100\n";
}

std::ostream& operator<<(std::ostream& out, const Setting& setting) {
  return out << fmt::format("start {}, dead band {}, lag {}\n{}", setting.start, setting.dead_band,
                            setting.lag, setting.toml());
}

std::ostream& operator<<(std::ostream& out, const Episode& episode) {
  return out << fmt::format("{{Event({}), {}, {}, {}}}", static_cast<int>(episode.event), episode.cycles,
                            episode.load, episode.drift_to);
}

std::vector<Frame> play(const Setting& setting, std::span<const Episode> episodes) {
  Stage stage(setting);
  std::vector<Frame> frames;
  for (const Episode& episode : episodes) {
    for (int cycle = 0; cycle < episode.cycles; ++cycle) {
      frames.push_back(
          stage.run_cycle(episode, cycle > 0 && happens_once(episode.event) ? Event::none : episode.event));
    }
  }
  return frames;
}

}  // namespace trimtab::test
