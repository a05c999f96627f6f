#include "rules/observation/answer.h"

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
  Answer answer(Join{"app", "namespace"});
  answer.add("a", "bc", 1);
  answer.add("ab", "c", 2);
  answer.add("a", "bc", 3);
  EXPECT_EQ(answer.target_count(), 2);
  EXPECT_THAT(values_for(answer, {"a", "bc"}), ElementsAre(1, 3));
  EXPECT_THAT(values_for(answer, {"ab", "c"}), ElementsAre(2));
  EXPECT_THAT(values_for(answer, {"", "abc"}), IsEmpty());
}

TEST(Answer, KeepsItsOwnNamesAsItGrowsAndMoves) {
  Answer filled(Join{"app"});
  for (int number = 0; number < 1000; ++number) {
    filled.add("ignored", std::to_string(number), number);
  }
  const Answer answer = std::move(filled);
  EXPECT_EQ(answer.targets().size(), 1000);
  for (int number = 0; number < 1000; ++number) {
    EXPECT_THAT(values_for(answer, {"any", std::to_string(number)}), ElementsAre(number));
  }
}

}  // namespace
}  // namespace trimtab::rules
