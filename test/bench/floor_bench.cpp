// The least that any program has to do for 10,000 targets: read a reply, and write their gauges.

#include <array>
#include <charconv>
#include <string>
#include <unordered_map>
#include <vector>

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <simdjson.h>

namespace trimtab {
namespace {

struct Workload {
  std::string name_space;
  std::string name;
  double value;
};

std::vector<Workload> make_fleet() {
  constexpr int size = 10'000;
  std::vector<Workload> fleet;
  fleet.reserve(size);
  for (int index = 0; index < size; ++index) {
    fleet.push_back(
        {fmt::format("team-{}", index % 50), fmt::format("service-{:06}", index), 400 + (index / 7.0)});
  }
  return fleet;
}

std::string make_reply(const std::vector<Workload>& fleet) {
  std::string reply = R"({"status":"success","data":{"resultType":"vector","result":[)";
  for (const auto& [name_space, name, value] : fleet) {
    reply += fmt::format(R"({{"metric":{{"__name__":"load","deployment":"{}","instance":"127.0.0.1:40000",)"
                         R"("job":"fleet","namespace":"{}"}},"value":[1700000000,"{}"]}},)",
                         name, name_space, value);
  }
  reply.pop_back();
  return reply + "]}}";
}

void floor_of_a_reply(benchmark::State& state) {
  const std::vector<Workload> fleet = make_fleet();
  const simdjson::padded_string reply(make_reply(fleet));
  std::unordered_map<std::string, double> values;
  simdjson::dom::parser parser;
  std::string key;
  while (state.KeepRunning()) {
    for (const simdjson::dom::element series : parser.parse(reply)["data"]["result"]) {
      key.assign(series["metric"]["namespace"].get_string().value()).append("/");
      key.append(series["metric"]["deployment"].get_string().value());
      const std::string_view text = series["value"].at(1);
      std::from_chars(text.begin(), text.end(), values[key]);
    }
    benchmark::DoNotOptimize(values);
  }
}

void floor_of_the_gauges(benchmark::State& state) {
  constexpr std::array<std::string_view, 9> families{
      "trimtab_desired_replicas",     "trimtab_current_replicas", "trimtab_desired_ratio",
      "trimtab_recommended_replicas", "trimtab_min_replicas",     "trimtab_max_replicas",
      "trimtab_breaker_state",        "trimtab_decision_info",    "trimtab_signal_value"};
  const std::vector<Workload> fleet = make_fleet();
  std::string text;
  std::array<char, 32> digits{};
  while (state.KeepRunning()) {
    text.clear();
    for (const std::string_view family : families) {
      const bool is_count = family != families.back();
      for (const auto& [name_space, name, value] : fleet) {
        const auto written = is_count
                                 ? std::to_chars(digits.begin(), digits.end(), static_cast<int>(value / 100))
                                 : std::to_chars(digits.begin(), digits.end(), value);
        text.append(family).append("{target=\"").append(name).append("\",target_namespace=\"");
        text.append(name_space).append("\"} ").append(digits.data(), written.ptr).append("\n");
      }
    }
    benchmark::DoNotOptimize(text);
  }
}

BENCHMARK(floor_of_a_reply)->Unit(benchmark::kMillisecond);
BENCHMARK(floor_of_the_gauges)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace trimtab
