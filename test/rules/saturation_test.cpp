#include <cmath>
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "rules/llm/thresholds.h"
#include "rules/target/recommendation.h"

namespace trimtab::rules {
namespace {

struct Pod {
  double kv;
  double waiting = 0;
  double running = 0;
  const char* variant = "small";
  std::optional<double> kv_peak;
};

tl::expected<SaturationEstimate, Fault> strain(const std::vector<Pod>& pods, std::vector<Replicas> ready,
                                               bool just_grown = false) {
  Answer::Builder answer;
  for (std::size_t index = 0; index < pods.size(); ++index) {
    const Pod& pod = pods[index];
    for (const auto& [reading, value] : {std::pair("kv", pod.kv),
                                         {"kv_peak", pod.kv_peak.value_or(pod.kv)},
                                         {"waiting", pod.waiting},
                                         {"waiting_peak", pod.waiting},
                                         {"running", pod.running}}) {
      answer.add_series(
          pack_labels({{"pod", fmt::format("{}-{}", pod.variant, index)}, {"trimtab_reading", reading}}),
          value);
    }
  }
  ready.resize(2);
  const std::vector<Variant> variants{{.target = {"", "small"}}, {.target = {"", "small-big"}}};
  const std::vector<VariantFacts> facts{{ready[0], ready[0], 1}, {ready[1], ready[1], 4}};
  return read_engine_pods(std::move(answer).build(), {}, variants, facts)
      .map(
          [&](const std::vector<VariantPods>& read) { return estimate_by_thresholds(read, {}, just_grown); });
}

Replicas wants(const std::vector<Pod>& pods) {
  return round_up(strain(pods, {static_cast<Replicas>(pods.size())})->needed);
}

/// The rule of llm-d's workload-variant-autoscaler: 1 to add a replica, -1 if one can go.
int reference_step(const std::vector<Pod>& pods) {
  double count = 0;
  double kv = 0;
  double waiting = 0;
  for (const Pod& pod : pods) {
    if (pod.kv < 0.8 && pod.waiting < 5) {
      count += 1;
      kv += pod.kv;
      waiting += pod.waiting;
    }
  }
  const auto has_spares = [&](double replicas) {
    return replicas > 0 && 0.8 - (kv / replicas) >= 0.1 && 5 - (waiting / replicas) >= 3;
  };
  if (!has_spares(count)) {
    return 1;
  }
  return count >= 2 && has_spares(count - 1) ? -1 : 0;
}

TEST(Saturation, AgreesWithTheReferenceOnGrowingAndOnShrinking) {
  std::mt19937 random(1);
  std::array<int, 3> seen{};
  for (int round = 0; round < 20000; ++round) {
    std::vector<Pod> pods(1 + (random() % 6));
    for (Pod& pod : pods) {
      pod = {std::uniform_real_distribution(0.05, 1.0)(random),
             static_cast<double>(random() % 2 == 0 ? 0 : random() % 7), static_cast<double>(random() % 30)};
    }
    const int step = reference_step(pods);
    ASSERT_EQ(std::clamp(wants(pods) - static_cast<int>(pods.size()), -1, 1), step) << round;
    const int index = step + 1;
    ++seen.at(static_cast<std::size_t>(index));
  }
  EXPECT_THAT(seen, testing::Each(testing::Gt(1000)));
}

TEST(Saturation, Cases) {
  EXPECT_EQ(wants({{0.65}, {0.72}}), 2);
  EXPECT_EQ(wants({{0.65}, {0.76}}), 3);
  EXPECT_EQ(wants({{0.7}, {0.7}}), 2);
  EXPECT_EQ(wants({{0.1, 5, 40}}), 2);
  EXPECT_EQ(wants({{0.95}, {0.6}}), 2);
  EXPECT_EQ(wants({{0.2}, {0.2}, {0.2}, {0.2}, {0.2}, {0.2}}), 2);
}

TEST(Saturation, TakesAllThatTheLoadNeedsInOneStep) {
  EXPECT_EQ(wants({{1, 40, 40}, {1, 40, 40}}), 6) << "twice two full caches, at 0.7";
  EXPECT_EQ(wants({{0.2, 66, 32}, {0.2, 66, 32}}), 6) << "98 requests each, at 32 running and 2 waiting";
  EXPECT_EQ(wants({{0.2, 30}, {0.2, 30}}), 4) << "with none running, it is not known how many one can";
}

TEST(Saturation, WeighsPodsByTheirVariant) {
  EXPECT_NEAR(strain({{0.35}, {0.35, 0, 0, "small-big"}}, {1, 1})->needed, 2.5, 1e-9);
  EXPECT_NEAR(strain({{0.35}}, {1, 1})->needed, 5, 1e-9) << "the silent one keeps its 4";
  EXPECT_EQ(strain({{0.35, 0, 0, "other"}}, {1}).error().kind, FaultKind::ambiguous);
}

TEST(Saturation, ABadPodIsSilentAndBlocksNoRise) {
  for (const double bad : {std::nan(""), -1.0, 65.0, HUGE_VAL}) {
    EXPECT_EQ(wants({{bad}, {0.1}, {0.1}}), 2) << bad;
    EXPECT_EQ(wants({{bad}, {1, 40, 40}, {1, 40, 40}}), 6) << bad;
    EXPECT_FALSE(strain({{bad}}, {1})) << bad;
  }
}

TEST(Saturation, WithoutASampleInTheRangeThePresentValueIsThePeak) {
  Answer::Builder answer;
  answer.add_series(pack_labels({{"pod", "a"}, {"trimtab_reading", "kv"}}), 0.9);
  const auto pods = read_engine_pods(std::move(answer).build(), {}, std::vector<Variant>(1),
                                     std::vector<VariantFacts>{{1, 1, 1}});
  EXPECT_EQ(estimate_by_thresholds(pods.value(), {}, false).needed, 2);
}

TEST(Saturation, ASilentPodIsNoRoomUnlessItIsNew) {
  const std::vector<Pod> pods(4, {0.85});
  EXPECT_EQ(round_up(strain(pods, {5}, false)->needed), 6);
  EXPECT_EQ(round_up(strain(pods, {5}, true)->needed), 5);
}

TEST(Saturation, SeriesBeyondTheReadyReplicasAreIgnored) {
  EXPECT_EQ(round_up(strain({{0.1}, {0.1}, {0.76}, {0.76}}, {2})->needed), 3);
  EXPECT_EQ(round_up(strain({{0.1}, {1, 9, 0, "small-big"}}, {1, 0})->needed), 1);
}

TEST(Saturation, APeakFromBeforeAGrowthCausesNoOther) {
  const std::vector<Pod> pods{{.kv = 0.5, .kv_peak = 0.78}, {.kv = 0.5, .kv_peak = 0.78}, {0.6}};
  EXPECT_EQ(round_up(strain(pods, {3}, false)->needed), 4);
  EXPECT_EQ(round_up(strain(pods, {3}, true)->needed), 3);
}

}  // namespace
}  // namespace trimtab::rules
