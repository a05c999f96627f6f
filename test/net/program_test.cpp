#include "net/program.h"

#include <gmock/gmock.h>

namespace trimtab::net {
namespace {

using testing::HasSubstr;

Result<std::string> run(const Command& command, Duration timeout = std::chrono::minutes(1)) {
  EventLoop loop;
  Result<std::string> result;
  const Program program(loop, command, timeout, [&](const Result<std::string>& outcome) {
    result = outcome;
    loop.stop();
  });
  loop.run();
  return result;
}

TEST(Program, GivesItsOutputOrWhyThereIsNone) {
  EXPECT_EQ(run({{"printenv", "HOME"}, {"HOME=a b"}}).value(), "a b\n");
  EXPECT_EQ(run({{"sh", "-c", "echo secret; echo no >&2; exit 3"}}).error().message,
            "it ended with status 3: no");
  EXPECT_THAT(run({{"/nonexistent/program"}}).error().message, HasSubstr("No such file"));
  EXPECT_THAT(run({{"sleep", "600"}}, Duration(20)).error().message, HasSubstr("did not end within 20ms"));
  EXPECT_THAT(run({{"head", "-c", "2000000", "/dev/zero"}}).error().message, HasSubstr("more than 1 MiB"));
}

}  // namespace
}  // namespace trimtab::net
