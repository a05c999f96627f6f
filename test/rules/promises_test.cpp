#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "exporter/metrics/gauges.h"
#include "render/words.h"
#include "test/support/story.h"

namespace trimtab::rules {
namespace {

using test::Episode;
using test::Frame;
using test::Setting;
using Event = Episode::Event;
using Frames = std::span<const Frame>;

/// Evenly spread however small RapidCheck's size is, and shrinking towards `lowest`.
rc::Gen<int> between(int lowest, int highest) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

Setting any_setting() {
  return *rc::gen::construct<Setting>(between(1, 40), between(1, 3), between(20, 38),
                                      rc::gen::element(0, 4, 20), rc::gen::element(0, 0, 5), between(0, 2),
                                      rc::gen::arbitrary<bool>(), between(0, 3));
}

std::vector<Episode> any_episodes() {
  const auto episode = rc::gen::apply(
      [](int event, int cycles, int load, int drift_to) {
        return Episode{static_cast<Event>(std::max(event, 0)), cycles, static_cast<double>(load), drift_to};
      },
      between(-3, static_cast<int>(Event::end_of_list) - 1), rc::gen::oneOf(between(1, 3), between(1, 25)),
      rc::gen::oneOf(between(0, 4500), between(1800, 2300)), between(1, 45));
  return *rc::gen::scale(0.25, rc::gen::container<std::vector<Episode>>(episode));
}

/// RC_PARAMS in the environment gives another seed, or more stories.
void check(const std::function<void(const Setting&, std::vector<Episode>)>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=1000", 0);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  EXPECT_TRUE(rc::check([&] {
    const Setting setting = any_setting();
    property(setting, any_episodes());
  }));
}

/// The property gets each cycle that has a count, after those that its process had before it.
void check_each_cycle(const std::function<void(const Setting&, Frames earlier, const Frame&)>& property) {
  check([&](const Setting& setting, const std::vector<Episode>& episodes) {
    const std::vector<Frame> frames = play(setting, episodes);
    auto first = frames.begin();
    for (auto frame = first; frame != frames.end(); ++frame) {
      if (frame->event == Event::restart || frame->event == Event::cold_restart) {
        first = frame;
      }
      if (frame->desired() < 0) {
        first = std::next(frame);
      } else {
        RC_LOG() << frame->shown << ": " << render::sentence(*frame->decision) << '\n';
        property(setting, {first, frame}, *frame);
      }
    }
  });
}

bool has_bad_data(Event event) {
  return event >= Event::nan && event <= Event::outage && event != Event::spike;
}

bool has_no_signal(Event event) {
  return event == Event::nan || event == Event::infinite || event == Event::negative ||
         event == Event::outage;
}

TEST(Promise, NeverSilent) {
  check([](const Setting& setting, const std::vector<Episode>& episodes) {
    bool count_known = false;
    for (const Frame& frame : play(setting, episodes)) {
      count_known = count_known || (frame.event != Event::outage && frame.event != Event::dead_current);
      std::string gauges;
      exporter::GaugeTable::Position start;
      exporter::gauges_of({{frame.decision}}).write(start, gauges, std::string::npos);
      RC_ASSERT(frame.decision->time.steady == frame.time.steady);
      for (const char* name :
           {"\ntrimtab_desired_replicas{", "\ntrimtab_current_replicas{", "\ntrimtab_desired_ratio{"}) {
        RC_ASSERT((gauges.find(name) != std::string::npos) == count_known);
      }
      RC_ASSERT(gauges.find(fmt::format("reason=\"{}\"", name(frame.decision->reason()))) !=
                std::string::npos);
    }
  });
}

TEST(Promise, AFaultyReadingNeverRemovesAReplica) {
  check_each_cycle([](const Setting&, Frames earlier, const Frame& frame) {
    RC_ASSERT(frame.decision->faulty() || !has_bad_data(frame.event));
    if (!earlier.empty() && frame.decision->faulty()) {
      RC_ASSERT(frame.desired() >= earlier.back().desired());
    }
  });
}

TEST(Promise, AFaultyReadingAddsAReplicaOnlyIfThatWasChosen) {
  check_each_cycle([](const Setting& setting, Frames earlier, const Frame& frame) {
    if (!earlier.empty() && has_no_signal(frame.event) &&
        (setting.action == 0 || !is_tripped(frame.decision->breaker))) {
      RC_ASSERT(frame.desired() <= std::max(earlier.back().desired(), frame.shown));
    }
  });
}

TEST(Promise, DoubtAboutOneSignalBlocksNoRiseThatAnotherSupports) {
  check_each_cycle([](const Setting& setting, Frames, const Frame& frame) {
    for (const SignalReading& reading : frame.decision->signals) {
      if (reading.verdict && setting.rate_limit == 0) {
        RC_ASSERT(frame.desired() >= std::min<double>(std::ceil(*reading.verdict / 100), setting.max));
      }
    }
  });
}

TEST(Promise, AMoveThatDidNotTakeEffectUsesNoBudget) {
  check([](Setting setting, std::vector<Episode> episodes) {
    setting.rate_limit = 5;
    setting.dead_band = false;
    episodes.push_back({Event::none, 100, 1000});
    episodes.push_back({Event::stuck_hpa, *between(1, 40), 3900});
    const std::vector<Frame> frames = play(setting, episodes);
    RC_ASSERT(frames.back().desired() == frames.back().replicas + 5);
  });
}

TEST(Promise, AMoveThatDidNotTakeEffectHoldsNoWindowAboveWhatRan) {
  check_each_cycle([](const Setting& setting, Frames earlier, const Frame& frame) {
    if (std::ssize(earlier) < test::settle_cycles || frame.decision->breaker != breaker::State::closed) {
      return;
    }
    const Frames lately = earlier.last(test::settle_cycles);
    const bool only_held = std::ranges::all_of(lately, [&](const Frame& each) {
      return each.decision->breaker == breaker::State::closed && each.desired() == frame.desired() &&
             each.decision->counts->recommended < each.desired();
    });
    if (only_held && frame.decision->reason() == Reason::scale_down_window) {
      RC_ASSERT(frame.desired() <=
                std::max({std::ranges::max(earlier, {}, &Frame::shown).shown, frame.shown, setting.min}));
    }
  });
}

TEST(Promise, AFailedRiseIsGivenUpAfterSettle) {
  check([](Setting setting, std::vector<Episode> episodes) {
    setting.dead_band = false;
    episodes.push_back({Event::none, 100, 1000});
    episodes.push_back({Event::stuck_hpa, *between(1, 20), 3000});
    episodes.push_back({Event::stuck_hpa, test::settle_cycles + 1, 800});
    const std::vector<Frame> frames = play(setting, episodes);
    RC_ASSERT(frames.back().desired() <= frames.back().replicas);
  });
}

TEST(Promise, DesiredIsWithinTheBounds) {
  check_each_cycle([](const Setting& setting, Frames, const Frame& frame) {
    RC_ASSERT(frame.desired() >= setting.min);
    RC_ASSERT(frame.desired() <= setting.max);
  });
}

TEST(Promise, EveryNumberHasAReason) {
  check_each_cycle([](const Setting&, Frames, const Frame& frame) {
    const Step* step = frame.decision->deciding_step();
    RC_ASSERT(step != nullptr && step->replicas == frame.desired());
    RC_ASSERT(render::sentence(*frame.decision).find(fmt::format(" {}, because ", frame.desired())) !=
              std::string::npos);
  });
}

TEST(Promise, ARestartOrAReloadCausesNoFall) {
  check_each_cycle([](const Setting& setting, Frames, const Frame& frame) {
    // Where the past cannot be read, the window is all that can stand in for it.
    if (frame.event != Event::reload && setting.window_cycles == 0) {
      return;
    }
    // A new process takes the recorded count for the standing decision. That lacks a move that has yet to
    // show, which the HPA's own window covers, and is the same only to within the tolerance.
    const Replicas known = std::min(frame.undisturbed, frame.shown);
    RC_ASSERT(frame.event != Event::reload || frame.desired() >= frame.undisturbed);
    RC_ASSERT(frame.event != Event::cold_restart || frame.desired() >= known);
    RC_ASSERT(frame.desired() >= std::floor(0.9 * known));
  });
}

TEST(Promise, OnGoodDataTheCountEndsWhereTheLoadNeedsIt) {
  check([](const Setting& setting, std::vector<Episode> episodes) {
    const double load = *between(0, 4500);
    episodes.push_back({Event::none, 120, load});
    const std::vector<Frame> frames = play(setting, episodes);
    const auto bounded = [&](double replicas) {
      return std::clamp<double>(std::ceil(replicas), setting.min, setting.max);
    };
    const double dead_band = setting.dead_band ? 0.1 : 0;
    for (const Frame& frame : Frames(frames).last(20)) {
      RC_LOG() << frame.shown << ": " << render::sentence(*frame.decision) << '\n';
      RC_ASSERT(frame.decision->breaker == breaker::State::closed);
      RC_ASSERT(frame.replicas == frames.back().replicas);
      RC_ASSERT(frame.desired() >= bounded(load / 100));
      RC_ASSERT(frame.desired() <= bounded(load / 100 / 0.9));
      RC_ASSERT(std::abs(frame.desired() - frame.replicas) <= (dead_band * frame.replicas) + 1e-9);
    }
  });
}

}  // namespace
}  // namespace trimtab::rules
