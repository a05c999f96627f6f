#include "cli/commands.h"
#include "cli/console.h"
#include "core/text.h"
#include "replay/rule_test/test_file.h"

namespace trimtab::cli {
namespace {

std::string indented(std::string_view text) {
  std::string result;
  for (const std::string_view line : split(text, '\n')) {
    result += fmt::format("{}{}\n", line.empty() ? "" : "      ", line);
  }
  return result;
}

/// Returns whether it passed.
bool run_and_show(const replay::RuleTest& test, std::string_view file) {
  const std::vector<std::string> failures = replay::run_test(test);
  print(
      fmt::format("{}  {}: {}\n", failures.empty() ? "ok  " : "FAIL", printable(file), printable(test.name)));
  for (const std::string& failure : failures) {
    print(indented(failure));
  }
  return failures.empty();
}

}  // namespace

Exit test_rules(const std::vector<std::string>& files) {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t unread = 0;
  for (const std::string& file : files) {
    const auto tests = replay::load_tests(file);
    if (!tests) {
      ++unread;
      for (const config::Problem& problem : tests.error()) {
        complain(problem.text());
      }
      continue;
    }
    for (const replay::RuleTest& test : *tests) {
      ++(run_and_show(test, file) ? passed : failed);
    }
  }
  print(fmt::format("{} passed, {} failed{}\n", passed, failed,
                    unread > 0 ? fmt::format(", {} not read", count_of(unread, "file")) : ""));
  return failed + unread == 0 ? Exit::success : Exit::failure;
}

}  // namespace trimtab::cli
