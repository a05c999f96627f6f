#include "render/json.h"

#include <cmath>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/text.h"
#include "render/words.h"

namespace trimtab::render {
namespace {

namespace json = boost::json;
using rules::Decision;

/// Boost.JSON would write 420.0 as `4.2E2`.
json::value number(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) <= 1e15;
  return whole ? json::value(static_cast<std::int64_t>(value)) : json::value(value);
}

template <typename Value>
json::value or_null(const std::optional<Value>& value, auto convert) {
  return value ? json::value(std::invoke(convert, *value)) : json::value();
}

json::object reading_json(std::string_view source, const rules::Reading& reading) {
  const breaker::Verdict& verdict = reading.verdict;
  return {{"name", source},
          {"value", verdict ? number(*verdict) : json::value()},
          {"last_accepted", or_null(reading.last_accepted, number)},
          {"fault", verdict ? json::value() : json::value(name(verdict.error().kind))},
          {"detail", verdict ? json::value() : json::value(verdict.error().detail)}};
}

json::array readings_json(const Decision& decision) {
  json::array readings;
  decision.for_each_reading([&]<typename Reading>(std::string_view source, const Reading& reading) {
    json::object entry = reading_json(source, reading);
    if constexpr (std::is_same_v<Reading, rules::SignalReading>) {
      entry["wants"] = or_null(reading.wants, std::identity());
    }
    readings.emplace_back(std::move(entry));
  });
  return readings;
}

json::array steps_json(const Decision& decision) {
  json::array steps;
  for (const rules::Step& step : decision.steps) {
    steps.emplace_back(
        json::object{{"step", name(step.stage)},
                     {"replicas", step.replicas},
                     {"reason", or_null(step.reason, [](rules::Reason reason) { return name(reason); })},
                     {"until", or_null(step.until, format_rfc3339)}});
  }
  return steps;
}

}  // namespace

std::string target_json(const Decision& decision) {
  json::object labels;
  for (const auto& [key, value] : decision.rule->labels) {
    labels[key] = value;
  }
  return json::serialize(json::object{{"name", decision.target.name},
                                      {"namespace", decision.target.name_space},
                                      {"labels", std::move(labels)},
                                      {"time", format_rfc3339(decision.time.wall)},
                                      {"current", or_null(decision.counts, &rules::Counts::current)},
                                      {"desired", or_null(decision.counts, &rules::Counts::desired)},
                                      {"recommended", or_null(decision.counts, &rules::Counts::recommended)},
                                      {"min", decision.bounds.min},
                                      {"max", decision.bounds.max},
                                      {"action", name(decision.action())},
                                      {"breaker", name(decision.breaker)},
                                      {"reason", name(decision.reason())},
                                      {"explanation", sentence(decision)},
                                      {"readings", readings_json(decision)},
                                      {"steps", steps_json(decision)}});
}

std::string targets_json(const rules::Snapshot& snapshot) {
  std::string text = R"({"targets":[)";
  for (const auto& decision : snapshot.decisions) {
    text.append(text.ends_with('[') ? "" : ",").append(target_json(*decision));
  }
  text += "]}";
  return text;
}

std::string error_json(std::string_view message) {
  return json::serialize(json::object{{"error", printable(message, 1000)}});
}

}  // namespace trimtab::render
