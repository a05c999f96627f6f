#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "render/words.h"
#include "rules/budget/allotment.h"
#include "test/support/scenario.h"

namespace trimtab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Allotment, MinimumsComeFirstThenPriorityThenSharesOfTheDemand) {
  const auto allot = [](int limit, const std::vector<rules::Bid>& bids) { return rules::allot(limit, bids); };
  EXPECT_THAT(allot(10, {{1, 0, 3, 9, 9}, {1, 1, 0, 9, 1}}), ElementsAre(3, 7));
  EXPECT_THAT(allot(2, {{1, 0, 3, 9, 9}, {1, 1, 1, 9, 1}}), ElementsAre(3, 1));
  for (const Replicas held : {0, 6, 12}) {
    EXPECT_THAT(allot(12, {{1, 0, 0, 12, held}, {1, 0, 0, 6, 12 - held}}), ElementsAre(8, 4)) << held;
  }
  EXPECT_THAT(allot(11, {{4, 1, 0, 9, 0}, {1, 0, 0, 9, 0}}), ElementsAre(2, 3)) << "what is left goes on";
  EXPECT_THAT(allot(9, {{1, 0, 0, 21, 4}, {1, 0, 0, 20, 5}}), ElementsAre(4, 5))
      << "a near tie moves nothing";
}

/// Targets and pools in one budget, whose workloads take a few cycles to release what they lose.
class RandomBudget {
 public:
  explicit RandomBudget(unsigned seed) : random_(seed) {
    std::string rules;
    for (int rule = between(2, 5); rule > 0; --rule) {
      rules += add_rule();
    }
    for (const Workload& workload : workloads_) {
      limit_ += workload.min * workload.use;
    }
    limit_ += between(0, 30);
    text_ = fmt::format("[[budget]]\nname = 'gpus'\nmax = {}\n{}", limit_, rules);
    scenario_.emplace(text_);
  }

  void change_loads() {
    for (std::size_t rule = 0; rule < loads_.size(); ++rule) {
      scenario_->set(fmt::format("load{}", rule), loads_[rule] = between(1, 15));
    }
  }

  /// Returns whether a count has moved.
  bool run(int cycles, std::optional<std::size_t> faulty = {}) {
    bool has_moved = false;
    for (; cycles > 0; --cycles) {
      for (const Workload& workload : workloads_) {
        scenario_->set(workload.name, workload.count);
      }
      scenario_->cycle();
      for (Workload& workload : workloads_) {
        const Replicas desired = scenario_->decision(workload.name).counts->desired;
        EXPECT_TRUE(faulty != workload.rule || desired >= workload.desired) << "bad data took a replica";
        has_moved = has_moved || desired != workload.count;
        workload.desired = desired;
        workload.count = desired > workload.count || between(0, 2) == 0 ? desired : workload.count;
      }
      EXPECT_LE(used(), limit_);
    }
    return has_moved;
  }

  void run_with_bad_data(FaultKind kind) {
    const auto rule = static_cast<std::size_t>(between(0, static_cast<int>(loads_.size()) - 1));
    change_loads();
    scenario_->fail(fmt::format("load{}", rule), kind);
    run(30, rule);
  }

  /// Returns how many rules are short of what they need.
  int expect_nothing_idle() const {
    int short_rules = 0;
    for (std::size_t rule = 0; rule < loads_.size(); ++rule) {
      int capacity = 0;
      for (const Workload& workload : workloads_) {
        capacity += workload.rule == rule ? workload.count * workload.size : 0;
      }
      short_rules += capacity < loads_[rule] ? 1 : 0;
      for (const Workload& workload : workloads_) {
        EXPECT_FALSE(workload.rule == rule && capacity < loads_[rule] && workload.use <= limit_ - used())
            << workload.name;
      }
    }
    return short_rules;
  }

  void restart() { scenario_->restart(Scenario::Past::readable); }
  const std::string& text() const { return text_; }

 private:
  struct Workload {
    std::string name;
    std::size_t rule;
    int use;
    int size;
    Replicas min;
    Replicas count = min;
    Replicas desired = min;
  };

  int between(int lowest, int highest) { return std::uniform_int_distribution(lowest, highest)(random_); }

  std::string add_workload(int size) {
    const Workload& workload = workloads_.emplace_back(
        Workload{fmt::format("w{}", workloads_.size()), loads_.size(), between(1, 4), size, between(0, 2)});
    return fmt::format(
        "name = '{0}'\ncurrent = '{0}'\nmin = {1}\nmax = 20\nbudget = 'gpus'\nbudget_use = {2}\n",
        workload.name, workload.min, workload.use);
  }

  std::string add_rule() {
    const std::string keys = fmt::format(
        "priority = {}\nscale_down = {{ window = '1m', tolerance = 0 }}\nsignal = [{{ name = 'load', query = "
        "'load{}', per_replica "
        "= 1 }}]\n",
        between(0, 2) / 2, loads_.size());
    const int variants = between(0, 2);
    std::string text = variants == 0 ? "[[target]]\n" + keys + add_workload(1)
                                     : fmt::format("[[pool]]\nname = 'p{}'\n{}", loads_.size(), keys);
    for (int variant = 0; variant < variants; ++variant) {
      const int size = between(1, 3);
      const int cost = between(1, 9);
      text += fmt::format("[[pool.variant]]\ncapacity = {}\ncost = {}\n{}", size, cost, add_workload(size));
    }
    loads_.push_back(0);
    return text;
  }

  int used() const {
    int sum = 0;
    for (const Workload& workload : workloads_) {
      sum += workload.count * workload.use;
    }
    return sum;
  }

  std::mt19937 random_;
  std::vector<Workload> workloads_;
  std::vector<int> loads_;
  int limit_ = 0;
  std::string text_;
  std::optional<Scenario> scenario_;
};

TEST(Budget, IsNeverExceededLeavesNothingIdleAndSettles) {
  constexpr unsigned budgets = 100;
  unsigned were_short = 0;
  for (unsigned seed = 0; seed < budgets && !HasFailure(); ++seed) {
    RandomBudget budget(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, budget.text()));
    for (int round = 0; round < 2; ++round) {
      budget.change_loads();
      budget.run(60);
      were_short += budget.expect_nothing_idle() > 0 ? 1U : 0U;
      EXPECT_FALSE(budget.run(20)) << "steady demand moved a count";
      budget.restart();
      EXPECT_FALSE(budget.run(10)) << "a restart moved a count";
      budget.run_with_bad_data(round == 0 ? FaultKind::unreachable : FaultKind::skipped);
    }
  }
  EXPECT_GT(were_short, budgets) << "of two rounds each";
}

constexpr const char* two_in_a_budget = R"([[budget]]
name = "gpus"
max = 12
max_from = "gpus"
[defaults]
max = 20
budget = "gpus"
[[target]]
name = "web"
current = "current"
signal = [{ name = "load", query = "load", per_replica = 1 }]
[[target]]
name = "other"
current = "other"
signal = [{ name = "load", query = "other_load", per_replica = 1 }]
)";

Scenario sharing_twelve() {
  Scenario scenario(two_in_a_budget);
  scenario.set("gpus", 99).set("current", 8).set("load", 12).set("other", 4).set("other_load", 6).cycle(2);
  return scenario;
}

TEST(Budget, TheDecisionSaysWhoWasCutAndForWhom) {
  EXPECT_EQ(render::sentence(sharing_twelve().decision()),
            "wanted 12; kept 8, because it is cut by 4: the budget gpus has 12, and gives 4 to default/other "
            "for its share");
}

TEST(Budget, ALowerLimitTakesReplicasOnlyOnceItHasLastedAndThenStandsWhileItCannotBeRead) {
  Scenario scenario = sharing_twelve();
  EXPECT_EQ(scenario.set("gpus", 0).cycle(4), 8);
  EXPECT_EQ(scenario.set("gpus", 12).cycle(1), 8);
  EXPECT_EQ(scenario.set("gpus", 6).cycle(8), 4);
  EXPECT_EQ(scenario.fail("gpus").follow(40), 4);
}

TEST(Budget, OneLowSampleDoesNotLastThroughAnOutage) {
  Scenario scenario = sharing_twelve();
  scenario.set("gpus", 0).cycle();
  EXPECT_EQ(scenario.fail("gpus").follow(40), 8);
}

TEST(Budget, APoolsOwnMinimumComesBeforeAPriority) {
  const auto text = [](int min) {
    return fmt::format(R"([[budget]]
name = "gpus"
max = 8
[[pool]]
name = "model"
min = 6
signal = [{{ name = "load", query = "load", per_replica = 100 }}]
variant = [{{ name = "own", max = 9, current = "own", budget = "gpus" }}]
{})",
                       web_target(fmt::format("budget = 'gpus'\npriority = 1\nmin = {}", min)));
  };
  Scenario scenario(text(1));
  EXPECT_EQ(scenario.set("own", 6).set("current", 2).set("load", 700).cycle(5), 2);
  EXPECT_EQ(scenario.decision("own").counts->desired, 6);
  EXPECT_THAT(problems_in(parse_text("prometheus.url = 'http://localhost'\n" + text(3))),
              HasSubstr("they take 9"));
}

TEST(Budget, NoneGrowsWhileWhatAnotherHoldsIsNotKnown) {
  Scenario scenario(two_in_a_budget);
  EXPECT_EQ(scenario.set("gpus", 12).set("current", 2).set("load", 6).fail("other").cycle(5), 2);
  EXPECT_THAT(render::sentence(scenario.decision()), HasSubstr("until the count of each member"));
  EXPECT_EQ(scenario.empty("other").cycle(2), 6) << "a workload that does not exist holds nothing";
}

TEST(Budget, WhatIsWithheldFromOneVariantGoesToAnother) {
  Scenario scenario(R"([[budget]]
name = "gpus"
max = 1.5
[[pool]]
name = "model"
signal = [{ name = "load", query = "load", per_replica = 1 }]
variant = [
  { name = "web", max = 9, current = "current", budget = "gpus", budget_use = 0.5 },
  { name = "dear", max = 9, current = "dear", cost = 2 },
])");
  EXPECT_EQ(scenario.set("current", 3).set("dear", 1).set("load", 8).cycle(3), 3);
  EXPECT_EQ(scenario.decision().cut(), 4);
  EXPECT_EQ(scenario.decision("dear").counts->desired, 5);
}

TEST(Budget, Problems) {
  const std::string gpus = "[[budget]]\nname = 'gpus'\nmax = 4\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {gpus + web_target("budget = 'gpus'\nmin = 3\nbudget_use = 2"),
            "a.toml:4:7: the minimums do not fit in the budget \"gpus\": they take 6 (6 for default/web)"},
           {gpus + web_target("budget = 'gpu'"), "there is no [[budget]] named \"gpu\""},
           {gpus + gpus + web_target(), "there is another budget named"},
           {gpus + web_target("budget_use = 2"), "`budget_use` needs `budget`"},
           {gpus + web_target("priority = 2"), "`priority` needs `budget`"},
           {gpus + web_target("budget = 'gpus'\nbudget_use = 0"), "`budget_use` must be from 0.001"},
           {gpus + web_target("budget = 'gpus'\nlabels.budget = 'a'"), "is reserved"},
           {"[[budget]]\nname = 'gpus'\n" + web_target(), "`max` is required"}}) {
    EXPECT_THAT(problems_in(parse_text("prometheus.url = 'http://localhost'\n" + text)), HasSubstr(message));
  }
}

}  // namespace
}  // namespace trimtab::test
