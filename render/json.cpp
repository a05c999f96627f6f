#include "render/json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/text.h"
#include "render/json_values.h"
#include "render/words.h"

namespace trimtab::render {
namespace {

namespace json = boost::json;
using rules::Decision;

/// Replicas, or for a pool units of capacity.
json::value count_json(const Decision& decision, Replicas count) {
  return number(decision.policy->in_units(count));
}

json::object reading_json(const Decision& decision, const rules::Reading& reading) {
  const Verdict& verdict = reading.verdict;
  const bool is_count = reading.name == rules::fact::current || reading.name == rules::fact::ready;
  const auto shown = [&](double value) {
    return number(is_count ? decision.policy->in_units(value) : value);
  };
  return {{"name", reading.name},
          {"verdict", name(reading.status)},
          {"value", verdict ? shown(*verdict) : json::value()},
          {"last_accepted", or_null(reading.last_accepted, shown)},
          {"fault", verdict ? json::value() : json::value(name(verdict.error().kind))},
          {"detail", verdict ? json::value() : json::value(verdict.error().detail)}};
}

json::array readings_json(const Decision& decision) {
  json::array readings;
  decision.for_each_reading([&]<typename Reading>(const Reading& reading) {
    json::object entry = reading_json(decision, reading);
    if constexpr (std::is_same_v<Reading, rules::SignalReading>) {
      entry["fallback"] = reading.degraded() ? or_null(reading.value, number) : json::value();
      entry["wants"] = reading.want ? count_json(decision, reading.want->replicas) : json::value();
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
                     {"replicas", count_json(decision, step.replicas)},
                     {"reason", or_null(step.reason, [](rules::Reason reason) { return name(reason); })},
                     {"until", or_null(step.until, format_rfc3339)}});
  }
  return steps;
}

json::value share_size_json(const Decision& pool, const rules::Share& share) {
  const auto whole = static_cast<Replicas>(share.size);
  return whole == share.size ? count_json(pool, whole) : number(pool.policy->in_units(share.size));
}

json::value learned_json(const rules::LearnedVariant& learned) {
  return json::object{
      {"tokens_per_second", learned.capacity ? number(learned.capacity->tokens) : json::value()},
      {"confidence", number(learned.capacity ? learned.capacity->confidence : 0)},
      {"startup_seconds", number(to_seconds(learned.startup))}};
}

json::array variants_json(const Decision& pool) {
  json::array variants;
  for (std::size_t index = 0; index < pool.as_pool()->shares.size(); ++index) {
    const rules::Variant& variant = pool.as_pool()->pool->variants[index];
    const rules::Share& share = pool.as_pool()->shares[index];
    variants.emplace_back(json::object{{"name", variant.target.name},
                                       {"namespace", variant.target.name_space},
                                       {"cost", number(variant.cost)},
                                       {"capacity", share_size_json(pool, share)},
                                       {"current", share.current},
                                       {"ready", share.ready},
                                       {"share", share.count},
                                       {"goal", share.goal},
                                       {"unobtainable", share.unobtainable},
                                       {"learned", or_null(share.learned, learned_json)}});
  }
  return variants;
}

json::value shadow_json(const Decision& decision) {
  if (!decision.shadow) {
    return nullptr;
  }
  const auto side_json = [](const rules::ShadowTally::Side& side) {
    return json::object{{"replica_seconds", number(side.replica_seconds)},
                        {"changes", side.changes},
                        {"seconds_higher", number(to_seconds(side.higher_for))},
                        {"most_replicas_higher", side.most_above}};
  };
  return json::object{{"seconds", number(to_seconds(decision.shadow->length))},
                      {"own", side_json(decision.shadow->own)},
                      {"real", side_json(decision.shadow->real)}};
}

json::value forecast_json(const Decision& decision) {
  if (!decision.forecast) {
    return nullptr;
  }
  const rules::ForecastReading& forecast = *decision.forecast;
  const auto figure = [&](double rules::ForecastFigures::* which) {
    return forecast.figures && !forecast.is_stale ? number(*forecast.figures.*which) : json::value();
  };
  return json::object{{"load", figure(&rules::ForecastFigures::load)},
                      {"peak", figure(&rules::ForecastFigures::expected)},
                      {"margin", figure(&rules::ForecastFigures::margin)},
                      {"error", figure(&rules::ForecastFigures::error)},
                      {"applied", decision.policy->forecast->apply},
                      {"startup_seconds", number(to_seconds(forecast.startup.length))},
                      {"startup_origin", name(forecast.startup.origin)},
                      {"history", name(forecast.history)},
                      {"history_seconds", number(to_seconds(forecast.known))}};
}

json::value write_json(const Decision& decision) {
  if (!decision.write) {
    return nullptr;
  }
  const std::string& detail = decision.write->detail;
  return json::object{{"state", name(decision.write->state)},
                      {"detail", detail.empty() ? json::value() : json::value(detail)}};
}

json::object target_object(const Decision& decision) {
  const auto problems = decision.annotation_problems();
  json::object labels;
  for (const auto& [key, value] : decision.policy->labels) {
    labels[key] = value;
  }
  const auto count = [&](Replicas rules::Counts::* which) {
    return decision.counts ? count_json(decision, *decision.counts.*which) : json::value();
  };
  json::object target{
      {"name", decision.target.name},
      {"namespace", decision.target.name_space},
      {"labels", std::move(labels)},
      {"time", format_rfc3339(decision.time.wall)},
      {"current", count(&rules::Counts::current)},
      {"desired", count(&rules::Counts::desired)},
      {"recommended", count(&rules::Counts::recommended)},
      {"min", count_json(decision, decision.bounds.min)},
      {"max", count_json(decision, decision.bounds.max)},
      {"state", or_null(decision.state.copy(), std::identity())},
      {"action", name(decision.action())},
      {"breaker", name(decision.breaker)},
      {"reason", name(decision.reason())},
      {"explanation", sentence(decision)},
      {"workload", decision.workload ? json::value(decision.workload->object.path()) : json::value()},
      {"write", write_json(decision)},
      {"pin", or_null(decision.pin, std::identity())},
      {"frozen_until", or_null(decision.frozen_until, format_rfc3339)},
      {"shadow", shadow_json(decision)},
      {"forecast", forecast_json(decision)},
      {"annotation_errors", json::array(problems.begin(), problems.end())},
      {"readings", readings_json(decision)},
      {"steps", steps_json(decision)}};
  if (decision.pool() != nullptr) {
    target["pool"] = decision.pool()->target.path();
  } else if (decision.is_pool()) {
    target["variants"] = variants_json(decision);
  }
  return target;
}

json::value publication_json(const Publication& published) {
  const auto& [desired, reason, breaker] = published.said;
  return json::object{{"job", published.job},
                      {"instance", published.instance},
                      {"time", format_rfc3339(published.cycle)},
                      {"desired", or_null(desired, number)},
                      {"reason", reason},
                      {"breaker", or_null(breaker, [](breaker::State state) { return name(state); })},
                      {"agrees", or_null(published.agrees(), std::identity())}};
}

}  // namespace

std::string target_json(const Decision& decision) {
  return json::serialize(target_object(decision));
}

std::string reconstruction_json(const Reconstruction& reconstruction) {
  json::array published;
  std::ranges::transform(reconstruction.published, std::back_inserter(published), publication_json);
  json::object target = target_object(reconstruction.decision);
  target["published"] = std::move(published);
  target["assumptions"] = json::array(reconstruction.assumptions.begin(), reconstruction.assumptions.end());
  return json::serialize(target);
}

bool TargetsJson::write(std::string& out, std::size_t size) {
  const auto& targets = snapshot_->decisions;
  const auto& pools = snapshot_->pools;
  out += written_ == 0 ? R"({"targets":[)" : "";
  while (written_ < targets.size() + pools.size()) {
    if (written_ == targets.size()) {
      out += R"(],"pools":[)";
    } else if (written_ > 0) {
      out += ',';
    }
    out += target_json(written_ < targets.size() ? *targets[written_] : *pools[written_ - targets.size()]);
    ++written_;
    if (out.size() >= size) {
      return true;
    }
  }
  json::array unknown;
  for (const rules::UnknownFleet& fleet : snapshot_->unknown_fleets) {
    unknown.push_back(json::object{{"fleet", printable(fleet.origin, 1000)},
                                   {"fault", name(fleet.fault.kind)},
                                   {"detail", fleet.fault.detail}});
  }
  out += unknown.empty() ? "]}\n" : fmt::format("],\"unknown_fleets\":{}}}\n", json::serialize(unknown));
  return false;
}

std::string notices_json(const std::vector<Notice>& notices) {
  json::array all;
  for (const Notice& notice : notices) {
    all.push_back(json::object{{"kind", name(notice.kind)}, {"message", notice.message}});
  }
  return json::serialize(json::object{{"notices", std::move(all)}});
}

std::string error_json(std::string_view message) {
  return json::serialize(json::object{{"error", printable(message, 1000)}});
}

std::string webhook_json(const rules::WebhookEvent& event) {
  return fmt::format(R"({{"event":"{}","target":{}}})", name(event.kind), target_json(*event.decision));
}

}  // namespace trimtab::render
