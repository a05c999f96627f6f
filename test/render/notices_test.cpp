#include "render/notices.h"

#include <gmock/gmock.h>

#include "render/page/readings_table.h"
#include "test/support/scenario.h"

namespace trimtab::render {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string notice_lines(const DaemonState& state) {
  return notices_text(notices(state, {}));
}

TEST(Notices, AHealthyLeaderHasNone) {
  EXPECT_EQ(notice_lines({.is_ready = true,
                          .sources = {{"", {"prometheus", "http://prometheus"}}},
                          .leadership = rules::Leadership{rules::Leadership::Role::leader}}),
            "");
  EXPECT_EQ(notice_lines({.is_ready = true, .leadership = rules::Leadership{.is_awaited = true}}), "");
}

TEST(Notices, WarningsComeFirstAndAFreezeThatHasEndedIsLeftOut) {
  const DaemonState state{.time = WallTime(1h),
                          .sources = {{"far", {"source.far", "", Fault{FaultKind::skipped, ""}}}},
                          .leadership = rules::Leadership{rules::Leadership::Role::standby, "pod-a"},
                          .freezes = {{{"", WallTime(1h)}, {"shop", WallTime(2h)}}}};
  EXPECT_EQ(
      notice_lines(state),
      "Warning: The source `source.far` is overloaded, so some queries of the last cycle were skipped.\n"
      "Note: The first cycle has not ended.\n"
      "Note: This instance is a standby. pod-a holds the Lease, and does the writing.\n"
      "Note: A freeze blocks scale-downs in the namespace shop until 1970-01-01T02:00:00Z.\n");
}

TEST(Notices, ARefusedValueIsNotRepeated) {
  EXPECT_EQ(
      notice_lines(
          {.is_ready = true, .reload_problems = {"a\n.toml:2: not \"one \"two\" three\" here", "b"}}),
      "Warning: The configuration was refused, so the last good one is still in use: a\\x0a.toml:2: not "
      "\"...\" here. The log has 1 more problem.\n");
  EXPECT_THAT(notice_lines({.is_ready = true, .reload_problems = {"`key` must be a string, not 1234"}}),
              testing::EndsWith(": `key` must be a string.\n"));
}

TEST(ReadingsTable, AFaultDatesFromTheFirstOfAnUnbrokenRun) {
  test::Scenario scenario(test::web_target());
  const auto table = [&] { return readings_table(*scenario.snapshot()->decisions.at(0), {}); };
  const auto since = [](WallTime time, std::string_view length) {
    return HasSubstr(fmt::format("since <time>{}</time>, for {}<", format_rfc3339(time), length));
  };
  scenario.set("current", 2).set("load", 200).cycle();
  scenario.empty("load").cycle();
  const WallTime began = scenario.now().wall;
  scenario.fail("load").cycle(4);
  EXPECT_THAT(table(), since(began, "1m"));

  scenario.set("load", 200).cycle();
  EXPECT_THAT(table(), testing::Not(HasSubstr("since")));
  scenario.empty("load").cycle();
  EXPECT_THAT(table(), since(scenario.now().wall, "0s"));
}

}  // namespace
}  // namespace trimtab::render
