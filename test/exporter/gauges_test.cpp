#include "exporter/metrics/gauges.h"

#include <bit>
#include <cmath>
#include <random>

#include <gmock/gmock.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include "test/support/scenario.h"

namespace trimtab::exporter {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;
using prometheus::MetricType;
using LabelList = std::vector<ClientMetric::Label>;

constexpr const char* odd_name = "a\"b\\c\nd é";

ClientMetric sample(double value, LabelList labels) {
  ClientMetric metric;
  metric.label = std::move(labels);
  metric.gauge.value = metric.counter.value = value;
  return metric;
}

ClientMetric of(const std::string& target, double value, const LabelList& more = {}) {
  LabelList labels{{"target", target}, {"target_namespace", "default"}, {"team", "x"}};
  labels.insert(labels.end(), more.begin(), more.end());
  return sample(value, labels);
}

MetricFamily family(const std::string& name, const std::string& help, std::vector<ClientMetric> series) {
  return {name, help, name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge, std::move(series)};
}

/// Made in small pieces.
std::string exposition_of(const GaugeTable& table) {
  std::string written;
  for (GaugeTable::Position next; table.write(next, written, written.size() + 100);) {
  }
  return written;
}

TEST(Gauges, EqualWhatPrometheusCppWrites) {
  test::Scenario scenario(test::fleet("labels.team = 'x'"));
  scenario.set("current", {{odd_name, 2}, {"new", NAN}}).set("load", {{odd_name, 200}}).cycle();
  scenario.set("current", {{odd_name, 3}, {"new", NAN}}).set("load", {{odd_name, 650.25}}).cycle();
  const std::string written = exposition_of(gauges_of(*scenario.snapshot()));

  const std::vector<MetricFamily> expected{
      family("trimtab_desired_replicas", "Replicas that the target should have.", {of(odd_name, 7)}),
      family("trimtab_current_replicas", "Replicas that the target had when last read.", {of(odd_name, 3)}),
      family("trimtab_desired_ratio", "Desired over current replicas; desired when current is 0.",
             {of(odd_name, 7.0 / 3)}),
      family("trimtab_recommended_replicas", "Replicas that the signals last asked for.", {of(odd_name, 7)}),
      family("trimtab_min_replicas", "The minimum replica count that applies now.",
             {of(odd_name, 1), of("new", 1)}),
      family("trimtab_max_replicas", "The maximum replica count that applies now.",
             {of(odd_name, 50), of("new", 50)}),
      family("trimtab_breaker_state", "The breaker's state: 0 closed, 1 suspect, 2 open, 3 recovering.",
             {of(odd_name, 0), of("new", 1)}),
      family("trimtab_decision_info", "The direction of the last decision, and its reason.",
             {of(odd_name, 1, {{"action", "up"}, {"reason", "signal"}}),
              of("new", 1, {{"action", "no_change"}, {"reason", "current_unknown"}})}),
      family("trimtab_signal_value", "The last value of a signal that was accepted.",
             {of(odd_name, 650.25, {{"signal", "load"}})}),
      family("trimtab_signal_faults_total", "Readings that were judged faulty.",
             {of("new", 2, {{"signal", "current"}, {"fault", "nan"}}),
              of("new", 2, {{"signal", "load"}, {"fault", "empty"}})}),
      family("trimtab_replica_changes_total", "Changes seen in the current replicas.",
             {of(odd_name, 1, {{"direction", "up"}, {"cause", "drift"}})}),
  };
  EXPECT_EQ(written, prometheus::TextSerializer().Serialize(expected));
}

TEST(Gauges, NumbersEqualWhatPrometheusCppWrites) {
  std::vector<double> values{0, -0.0, 1, -1, 0.1, 1e-5, 999999999999999, 1e15, 1e16, 0x1p63, 5e-324, 1.7e308};
  std::mt19937_64 random(1);
  for (int index = 0; index < 5000; ++index) {
    values.push_back(std::bit_cast<double>(random() & ~(std::uint64_t{1} << 52)));
    values.push_back(static_cast<double>(random() % 100000) / static_cast<double>(1 + (random() % 100)));
  }
  for (const double value : values) {
    GaugeTable table;
    FamilySamples(table, {"name", "gauge", "Help."}, 1).add(value);
    ASSERT_EQ(exposition_of(table),
              prometheus::TextSerializer().Serialize({family("name", "Help.", {sample(value, {})})}));
  }
}

TEST(Gauges, LabelsComeFromTheSubjectOrTheSampleOrBoth) {
  GaugeTable table;
  const FamilySamples samples(table, {"name", "gauge", "Help."}, 0);
  samples.add(1, {{"a", "x"}, {"b", "y"}});
  samples.add(2, {{"a", "x"}});
  samples.add(3);
  table.begin_subject({{"z", "first"}}, {{"c", odd_name}});
  samples.add(4);
  samples.add(5, {{"a", "x"}});
  const std::vector<ClientMetric> expected{sample(1, {{"a", "x"}, {"b", "y"}}), sample(2, {{"a", "x"}}),
                                           sample(3, {}), sample(4, {{"z", "first"}, {"c", odd_name}}),
                                           sample(5, {{"z", "first"}, {"c", odd_name}, {"a", "x"}})};
  EXPECT_EQ(exposition_of(table),
            prometheus::TextSerializer().Serialize({family("name", "Help.", expected)}));
}

// A scrape looks two targets ahead, and the standard library's assertions would catch it looking past the
// end.
TEST(Gauges, TheLastTargetsAreWrittenHoweverFewThereAre) {
  test::Scenario scenario(test::fleet(""));
  scenario.set("current", {{"a", 1}, {"b", 2}, {"c", 3}, {"d", 4}}).cycle();
  rules::Snapshot snapshot = *scenario.snapshot();
  ASSERT_EQ(snapshot.decisions.size(), 4);
  for (; !snapshot.decisions.empty(); snapshot.decisions.pop_back()) {
    EXPECT_THAT(exposition_of(gauges_of(snapshot)),
                testing::HasSubstr(fmt::format(
                    "trimtab_current_replicas{{target=\"{}\",target_namespace=\"default\"}} {}\n# HELP",
                    snapshot.decisions.back()->target.name, snapshot.decisions.size())));
  }
  EXPECT_EQ(exposition_of(gauges_of(snapshot)), "");
}

TEST(Gauges, TheRatioAtZeroIsTheDesiredCount) {
  EXPECT_EQ((rules::Counts{.current = 0, .desired = 4}.ratio()), 4);
}

}  // namespace
}  // namespace trimtab::exporter
