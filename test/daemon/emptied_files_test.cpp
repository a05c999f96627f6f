#include "daemon/emptied_files.h"

#include <gmock/gmock.h>

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;

TEST(EmptiedFiles, AFileThatHadContentIsWaitedForOnceForAMinute) {
  EmptiedFiles files;
  const auto look = [&](const char* content, Duration time) {
    return files.look_at(std::vector<config::SourceFile>{{"a", content}, {"never", ""}}, Instant(time));
  };
  EXPECT_THAT(look("text", 0s), testing::IsEmpty());
  EXPECT_THAT(files.accept(), testing::ElementsAre("never"));
  EXPECT_THAT(look("", 10s), testing::ElementsAre("a"));
  EXPECT_THAT(look("text", 20s), testing::IsEmpty());
  EXPECT_THAT(look("# generated\n", 100s), testing::ElementsAre("a"));
  EXPECT_THAT(look("", 160s - 1ms), testing::ElementsAre("a"));
  EXPECT_THAT(look("", 160s), testing::IsEmpty());
  EXPECT_THAT(files.accept(), testing::ElementsAre("a"));
  EXPECT_THAT(look("", 161s), testing::IsEmpty());
  EXPECT_THAT(files.accept(), testing::IsEmpty());
}

}  // namespace
}  // namespace trimtab::daemon
