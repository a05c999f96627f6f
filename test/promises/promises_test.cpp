#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "render/words.h"
#include "test/promises/generators.h"
#include "test/promises/play.h"
#include "test/promises/property.h"

namespace trimtab::promises {
namespace {

/// Below this, chance alone would keep some property's conditions from being reached.
constexpr int fewest_stories = 50;

void log_frame(const std::string& name, const Frame& frame) {
  RC_LOG() << fmt::format("  {} at {} under {}: {}", name, frame.shown, frame.load,
                          frame.decision ? render::sentence(*frame.decision) : "no decision");
  for (const Write& write : frame.writes) {
    RC_LOG() << fmt::format(" [write {} -> {}]", write.from, write.count);
  }
  RC_LOG() << '\n';
}

void log_breach(const Property& property, const Timeline& workload, const Cycle& cycle) {
  RC_LOG() << fmt::format("{} is broken for {} in cycle {}\n", property.name, workload.name, cycle.number);
  for (std::size_t number = cycle.number - std::min<std::size_t>(cycle.number, 3); number <= cycle.number;
       ++number) {
    const auto& pool = cycle.recording.pool[number];
    RC_LOG() << "cycle " << number << (pool ? ": " + pool->sentence() : "") << '\n';
    for (const Timeline& each : cycle.recording.workloads) {
      if (&each == &workload || each.capacity > 0) {
        log_frame(each.name, each.frames[number]);
      }
    }
  }
}

/// Gives whether the property's conditions held in some cycle.
bool check_workload(const Property& property, const Recording& recording, const Timeline& workload) {
  const Frames frames = workload.frames;
  bool reached = false;
  std::size_t first = 0;
  for (std::size_t number = 0; number < frames.size(); ++number) {
    const Frame& frame = workload.frames[number];
    if (frame.checkpoint == Checkpoint::waiting) {
      continue;
    }
    const bool is_replaced = frame.event == Event::edit_to_parked_workload && frame.is_named;
    first = frame.is_new_process() || is_replaced ? number : first;
    const Cycle cycle{recording, number, frame, frames.first(number), frames.subspan(first, number - first)};
    const bool has_count = frame.desired() >= 0;
    first = has_count ? first : number + 1;
    try {
      const bool applies = has_count || property.scope != Property::Scope::cycles_with_a_count;
      reached = (applies && property.check(cycle)) || reached;
    } catch (...) {
      log_breach(property, workload, cycle);
      throw;
    }
  }
  return reached;
}

bool check_story(const Property& property, const Recording& recording) {
  const std::span workloads(recording.workloads);
  bool reached = false;
  for (const Timeline& workload : property.scope == Property::Scope::pool ? workloads.first(1) : workloads) {
    reached = check_workload(property, recording, workload) || reached;
  }
  return reached;
}

/// RC_PARAMS in the environment gives another seed, or more stories. A kind whose stories are dear gets a
/// percentage of that number.
rc::detail::TestParams parameters(int percent) {
  setenv("RC_PARAMS", "seed=1 max_success=1000", 0);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess = std::max(params.maxSuccess * percent / 100, fewest_stories);
  return params;
}

/// Plays each story once, for all the properties.
void check(Kind kind, int percent, std::initializer_list<Properties> groups, bool has_forecast = false) {
  Properties properties;
  for (const Properties& group : groups) {
    properties.insert(properties.end(), group.begin(), group.end());
  }
  std::vector<int> reached(properties.size());
  const rc::detail::TestParams params = parameters(percent);
  const rc::detail::TestResult result = rc::detail::checkTestable(
      [&] {
        Story story = *any_story(kind);
        story.setting.has_forecast = has_forecast;
        const Recording recording = play(story);
        for (std::size_t index = 0; index < properties.size(); ++index) {
          reached[index] += check_story(properties[index], recording) ? 1 : 0;
        }
      },
      rc::detail::TestMetadata{}, params);
  std::ostringstream message;
  printResultMessage(result, message);
  ASSERT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
  for (std::size_t index = 0; index < properties.size(); ++index) {
    const Property& property = properties[index];
    std::cout << fmt::format("{:5} of {} stories reach {}\n", reached[index], params.maxSuccess,
                             property.name);
    EXPECT_GE(reached[index], std::max(params.maxSuccess * property.floor_percent / 100, 1))
        << "too few stories reach the conditions of " << property.name;
  }
}

TEST(Promises, HoldForANamedTarget) {
  check(Kind::named, 100, {common_properties(), target_properties()});
}

TEST(Promises, HoldForFleets) {
  check(Kind::fleet, 15,
        {common_properties(), target_properties(), neighbour_properties(), fleet_properties()});
}

TEST(Promises, HoldForATargetThatScalesToZero) {
  check(Kind::zero, 25, {common_properties(), target_properties(), zero_properties()});
}

TEST(Promises, HoldForWorkloadsThatAreWritten) {
  check(Kind::written, 25,
        {common_properties(), target_properties(), neighbour_properties(), fleet_properties(),
         zero_properties(), write_properties()});
}

TEST(Promises, HoldForAPool) {
  check(Kind::pool, 10, {common_properties(), neighbour_properties(), write_properties(), pool_properties()});
}

TEST(Promises, HoldForANamedTargetWithAForecast) {
  check(Kind::named, 20, {common_properties(), target_properties(), forecast_properties()}, true);
}

TEST(Promises, HoldForFleetsWithAForecast) {
  check(Kind::fleet, 5,
        {common_properties(), target_properties(), neighbour_properties(), fleet_properties(),
         forecast_properties()},
        true);
}

TEST(Promises, HoldForWrittenWorkloadsWithAForecast) {
  check(Kind::written, 15,
        {common_properties(), target_properties(), neighbour_properties(), fleet_properties(),
         zero_properties(), write_properties(), forecast_properties()},
        true);
}

TEST(Promises, HoldForAPoolWithAForecast) {
  check(Kind::pool, 5, {common_properties(), neighbour_properties(), write_properties(), pool_properties()},
        true);
}

}  // namespace
}  // namespace trimtab::promises
