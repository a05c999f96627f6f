#include "rules/observation/answer.h"

#include <map>
#include <vector>

#include <gmock/gmock.h>

namespace trimtab::rules {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<double> values_for(const Answer& answer, const TargetId& target) {
  const auto values = answer.values_for(target);
  return {values.begin(), values.end()};
}

TEST(Answer, TellsTargetsApartByBothPartsOfTheirNames) {
  Answer::Builder series(Join{"app", "namespace"});
  series.add("a", "bc", 1);
  series.add("ab", "c", 2);
  series.add("a", "bc", 3);
  const Answer answer = std::move(series).build();
  EXPECT_EQ(answer.target_count(), 2);
  EXPECT_THAT(values_for(answer, {"a", "bc"}), ElementsAre(1, 3));
  EXPECT_THAT(values_for(answer, {"ab", "c"}), ElementsAre(2));
  EXPECT_THAT(values_for(answer, {"", "abc"}), IsEmpty());
}

TEST(Answer, KeepsItsOwnNamesAsItGrowsAndMoves) {
  Answer::Builder filled(Join{"app"});
  for (int number = 0; number < 1000; ++number) {
    filled.add("ignored", std::to_string(number), number);
  }
  const Answer answer = std::move(filled).build();
  EXPECT_EQ(answer.targets().size(), 1000);
  for (int number = 0; number < 1000; ++number) {
    EXPECT_THAT(values_for(answer, {"any", std::to_string(number)}), ElementsAre(number));
  }
}

TEST(Answer, TheOrderOfTheLastCycleNeverChangesTheResult) {
  using Names = std::vector<std::string>;
  Answer::Order order;
  for (const Names& names : {Names{"c", "a", "b", "a"}, Names{"c", "a", "b", "a"}, Names{"a", "c", "a", "b"},
                             Names{"b", "b", "b", "b"}, Names{"d", "c"}, Names{}, Names{"b", "c", "a"}}) {
    Answer::Builder series(Join{"app"});
    std::map<std::string, std::vector<double>> expected{{"", {}}, {"bb", {}}, {"z", {}}};
    for (std::size_t index = 0; index < names.size(); ++index) {
      series.add("", names[index], static_cast<double>(index));
      expected[names[index]].push_back(static_cast<double>(index));
    }
    const Answer answer = std::move(series).build(order);
    EXPECT_EQ(answer.target_count(), expected.size() - 3);
    for (const auto& [name, values] : expected) {
      EXPECT_EQ(values_for(answer, {"", name}), values) << name;
      EXPECT_EQ(values_for(answer, {"", name}), values) << name << ", a second time";
    }
  }
}

TEST(PackedLabels, KeepEveryTextAndTheOrderOfTheLabels) {
  using namespace std::string_literals;
  const std::vector<Labels> sorted{
      {}, {{"a", ""}}, {{"a", "x"}}, {{"a", "x"}, {"b", "\0y\0"s}}, {{"a", "xy"}}, {{"ab", "x"}}};
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    EXPECT_EQ(unpack_labels(pack_labels(sorted[index])), sorted[index]);
    EXPECT_TRUE(index == 0 || pack_labels(sorted[index - 1]) < pack_labels(sorted[index])) << index;
  }
}

}  // namespace
}  // namespace trimtab::rules
