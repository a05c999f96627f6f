#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "daemon/cycle_loop.h"
#include "test/support/prometheus_replies.h"
#include "test/support/scenario.h"
#include "test/support/simulated_loop.h"

namespace trimtab::daemon {

inline constexpr std::string_view no_history =
    R"({"status":"success","data":{"resultType":"matrix","result":[]}})";

/// The daemon's cycles on simulated time: one every 15 s, with a timeout of 10 s for a query.
class Cycles : public testing::Test {
 protected:
  Cycles() { log::configure({log::Level::error}); }
  ~Cycles() override { log::configure({}); }

  static std::string target(std::string_view name, std::string_view keys = "") {
    return fmt::format(
        "[[target]]\nname = '{0}'\ncurrent = '{0}_count'\nmax = 50\n{1}\nsignal = [{{ name = 'load', query = "
        "'{0}_load', per_replica = 1, jump = false }}]\n",
        name, keys);
  }

  void configure(const std::string& text) {
    cycles.configure(test::parse_text("prometheus.url = 'http://prometheus'\n" + text).value());
    loop.advance();
  }

  /// Answers the instant queries that have that text, and then the range queries that follow from those.
  void answer(std::string_view part, double value = 4) {
    for (const test::SimulatedRequest& request : instant(part)) {
      request.answer(test::vector_reply(value));
    }
    while (serves_history && !loop.requests("query_range").empty()) {
      loop.requests("query_range").front().answer(std::string(no_history));
    }
  }

  std::vector<test::SimulatedRequest> instant(std::string_view part = "") const {
    std::vector<test::SimulatedRequest> all = loop.requests(part);
    std::erase_if(all,
                  [](const test::SimulatedRequest& request) { return !request->url.ends_with("/query"); });
    return all;
  }

  /// Runs the first cycle, and stops as the second begins.
  void start(const std::string& text) {
    configure(text);
    answer("");
    loop.advance(std::chrono::seconds(15));
  }

  rules::Decision decision(const std::string& name) const {
    const auto snapshot = snapshots.snapshot();
    const rules::Decision* found = snapshot->find({"default", name});
    return found != nullptr ? *found : throw std::out_of_range(name);
  }

  std::string fault(const std::string& name) const {
    return decision(name).signals.at(0).verdict.error().detail;
  }

  test::SimulatedLoop loop;
  exporter::SnapshotStore snapshots;
  exporter::ProcessMetrics metrics{loop.wall_now()};
  CycleLoop cycles{loop, snapshots, metrics};
  bool serves_history = true;
};

}  // namespace trimtab::daemon
