#include "replay/score/formats.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/text.h"
#include "render/json_values.h"
#include "replay/score/summary.h"

namespace trimtab::replay {
namespace {

namespace json = boost::json;
using render::number;
using render::or_null;

/// A spreadsheet runs what starts with one of `=+-@`, and may start a cell at a semicolon too.
std::string text_cell(std::string_view text) {
  std::string cell;
  bool at_start = true;
  for (const char letter : printable(text, 4096)) {
    if (at_start && std::string_view("=+-@").find(letter) != std::string_view::npos) {
      cell += '\'';
    }
    at_start = letter == ';' || letter == ',' || (at_start && (letter == ' ' || letter == '"'));
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

json::object score_json(const Score& score) {
  const Episode& worst = score.worst;
  json::value episode;
  if (worst.unserved > 0) {
    episode = json::object{{"start", format_exact_time(worst.start)},
                           {"seconds", number(to_seconds(worst.length))},
                           {"unserved_replica_hours", number(worst.unserved)},
                           {"largest_share", number(worst.deepest)}};
  }
  return {{"replica_hours", number(score.replica_hours)},
          {"unserved_share", or_null(score.unserved_share(), number)},
          {"changes", score.changes},
          {"unserved_seconds", number(to_seconds(score.short_for))},
          {"worst_episode", std::move(episode)}};
}

json::object tuned_json(const TunedHpa& hpa) {
  json::object figures = score_json(hpa.score);
  figures["target_factor"] = number(hpa.factor);
  return figures;
}

json::object contender_json(const Contender& contender) {
  json::array replicas;
  for (const auto& [time, count] : contender.replicas.points()) {
    replicas.emplace_back(json::object{{"time", format_exact_time(time)}, {"count", or_null(count, number)}});
  }
  json::object figures = score_json(contender.score);
  figures["replicas"] = std::move(replicas);
  return figures;
}

json::object breaker_json(const BreakerTime& time) {
  json::object by_fault;
  for (std::size_t fault = 0; fault < time.by_fault.size(); ++fault) {
    if (time.by_fault.at(fault) > Duration::zero()) {
      by_fault[enum_names<FaultKind>.at(fault)] = number(to_seconds(time.by_fault.at(fault)));
    }
  }
  return {{"not_closed_seconds", number(to_seconds(time.not_closed))},
          {"open_seconds", number(to_seconds(time.open))},
          {"seconds_by_fault", std::move(by_fault)}};
}

json::array texts(const std::vector<std::string>& all) {
  json::array array(all.begin(), all.end());
  return array;
}

json::array decisions_json(const Findings& findings) {
  json::array decisions;
  for (const render::Mark& mark : findings.marks) {
    decisions.emplace_back(json::object{{"time", format_exact_time(mark.time)},
                                        {"current", or_null(mark.counts, &rules::Counts::current)},
                                        {"desired", or_null(mark.counts, &rules::Counts::desired)},
                                        {"breaker", name(mark.breaker)},
                                        {"reason", name(mark.reason)},
                                        {"faults", texts(names(mark.faults))},
                                        {"explanation", mark.sentence}});
  }
  return decisions;
}

json::object costed_json(const Contender& contender) {
  json::object figures = contender_json(contender);
  figures["cost"] = number(contender.score.cost);
  return figures;
}

json::array requests_json(const Findings& findings) {
  json::array cycles;
  for (const auto& [time, requests] : findings.requests) {
    cycles.emplace_back(json::object{{"time", format_exact_time(time)},
                                     {"all", number(requests.all)},
                                     {"slow", number(requests.slow)},
                                     {"given_up", number(requests.given_up)}});
  }
  return cycles;
}

json::object pool_json(const TargetId& pool, const Findings& findings) {
  json::object variants;
  for (std::size_t index = 0; index < findings.variants.size(); ++index) {
    variants[findings.pool->variants[index].target.path()] = costed_json(findings.variants[index]);
  }
  json::object figures{{"name", pool.name},
                       {"namespace", pool.name_space},
                       {"policy", costed_json(findings.policy)},
                       {"variants", std::move(variants)},
                       {"actual", or_null(findings.actual, costed_json)},
                       {"breaker", breaker_json(findings.breaker)},
                       {"decisions", decisions_json(findings)}};
  if (!findings.requests.empty()) {
    figures["requests"] = requests_json(findings);
  }
  return figures;
}

json::object target_json(const TargetId& target, const Findings& findings) {
  return {{"name", target.name},
          {"namespace", target.name_space},
          {"policy", contender_json(findings.policy)},
          {"hpa", or_null(findings.hpa, contender_json)},
          {"hpa_at_same_cost", or_null(findings.tuned_hpa, tuned_json)},
          {"actual", or_null(findings.actual, contender_json)},
          {"breaker", breaker_json(findings.breaker)},
          {"decisions", decisions_json(findings)}};
}

}  // namespace

std::string csv_row(const rules::Decision& decision) {
  const auto& counts = decision.counts;
  return fmt::format("{},{},{},{},{}\n", format_exact_time(decision.time.wall),
                     text_cell(decision.target.path()),
                     counts ? fmt::format("{},{}", counts->current, counts->desired) : ",",
                     name(decision.breaker), name(decision.reason()));
}

std::string replay_json(const Replay& replay) {
  json::array targets;
  for (const auto& [target, comparison] : replay.targets) {
    targets.emplace_back(target_json(target, comparison.findings()));
  }
  json::array pools;
  for (const auto& [pool, comparison] : replay.pools) {
    pools.emplace_back(pool_json(pool, comparison.findings()));
  }
  return json::serialize(json::object{{"from", format_exact_time(replay.period.first)},
                                      {"to", format_exact_time(replay.period.last())},
                                      {"cycles", replay.period.cycles},
                                      {"interval_seconds", number(to_seconds(replay.period.interval))},
                                      {"assumptions", texts(assumptions(replay))},
                                      {"targets", std::move(targets)},
                                      {"pools", std::move(pools)}}) +
         '\n';
}

}  // namespace trimtab::replay
