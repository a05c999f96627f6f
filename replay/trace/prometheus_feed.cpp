#include "replay/trace/prometheus_feed.h"

#include <algorithm>

#include "query/history_reader.h"
#include "render/words.h"

namespace trimtab::replay {
namespace {

using query::HistoryReader;

/// Prometheus's own limit. A range takes longer than the one instant that `timeout` is meant for.
constexpr std::chrono::minutes range_timeout(2);
constexpr std::int64_t growth = 4;

/// With one job, all the rules go through time together, as they must where they compete for a target.
/// Fallbacks are required too: one that failed unnoticed would make the policy look worse than it is.
query::Plan as_one_job(query::Plan plan) {
  query::Plan::Job all;
  for (std::size_t request = 0; request < plan.requests.size(); ++request) {
    all.required.push_back(request);
    plan.requests[request].readers = {0};
  }
  plan.jobs = {all};
  return plan;
}

}  // namespace

PrometheusFeed::PrometheusFeed(query::Sources sources, rules::Rules rules)
    : rules_(std::move(rules)), plan_(as_one_job(query::Plan({rules_}, rules::Tense::past))) {
  for (auto& [name, source] : sources) {
    source.timeout = std::max<Duration>(source.timeout, range_timeout);
  }
  client_.configure(sources);
}

Result<void> PrometheusFeed::warm_up(rules::Engine& engine, const Period& period) {
  std::vector<rules::WarmStart> refills;
  int cycles = 0;
  const auto begin = [&](const Frame& frame) {
    for (std::size_t job = 0; job < rules_.size(); ++job) {
      if (auto refill = engine.begin_refill(job, frame.answers, moment_at(frame.time))) {
        cycles = std::max(cycles, refills.emplace_back(std::move(*refill)).cycles());
      }
    }
    return true;
  };
  const auto fill = [&](const Frame& frame) {
    for (rules::WarmStart& refill : refills) {
      if (frame.time >= period.time_of(-refill.cycles())) {
        refill.run_cycle(frame.answers, moment_at(frame.time));
      }
    }
    return true;
  };
  return play({period.first, period.interval, 1}, begin)
      .and_then([&] { return play({period.time_of(-cycles), period.interval, cycles}, fill); })
      .map([&] {
        for (rules::WarmStart& refill : refills) {
          engine.adopt(std::move(refill));
        }
      });
}

// How many series there are is learnt on the way, so pieces start small, and shrink when one is refused.
Result<void> PrometheusFeed::play(const Period& period, const std::function<bool(const Frame&)>& on_frame) {
  std::int64_t steps = 1;
  std::int64_t ceiling = HistoryReader::most_steps_in_a_piece;
  bool wanted = true;
  for (std::int64_t done = 0; done < period.cycles && wanted;) {
    const Period piece{period.time_of(done), period.interval, std::min(steps, period.cycles - done)};
    const auto series = play_piece(piece, [&](const Frame& frame) { wanted = wanted && on_frame(frame); });
    if (series) {
      done += piece.cycles;
      const auto fitting =
          static_cast<std::int64_t>(HistoryReader::samples_in_a_piece / std::max<std::size_t>(*series, 1));
      steps = std::clamp<std::int64_t>(fitting, 1, std::min(steps * growth, ceiling));
    } else if (piece.cycles > 1) {
      steps = ceiling = std::max<std::int64_t>(piece.cycles / growth, 1);
    } else {
      return fail("cannot read {} from Prometheus: {}", format_exact_time(piece.first),
                  render::describe(series.error()));
    }
  }
  return {};
}

tl::expected<std::size_t, Fault> PrometheusFeed::play_piece(
    const Period& piece, const std::function<void(const Frame&)>& on_frame) {
  std::optional<Fault> failure;
  HistoryReader reader(client_, plan_, moment_at(piece.time_of(piece.cycles)), piece.interval);
  reader.read({.job = 0,
               .cycles = static_cast<int>(piece.cycles),
               .series = 1,
               .on_cycle =
                   [&](const rules::Answers& answers, Moment time) {
                     on_frame({time.wall, answers, [](const rules::Query&) { return Origin::recorded; }});
                   },
               .on_end =
                   [&](const std::optional<Fault>& fault) {
                     failure = fault;
                     loop_.stop();
                   }});
  loop_.run();
  if (failure) {
    return tl::unexpected(std::move(*failure));
  }
  return std::max(reader.series_seen(), plan_.requests.size());
}

}  // namespace trimtab::replay
