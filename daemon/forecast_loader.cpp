#include "daemon/forecast_loader.h"

#include <algorithm>
#include <utility>

#include "core/io/log.h"
#include "query/history_reader.h"
#include "query/load_reader.h"

namespace trimtab::daemon {
namespace {

/// Each has one query under way at a time, and a second copy of its targets' forecasts.
constexpr std::size_t most_jobs = 4;
/// A fleet whose targets keep changing has its history read for a twentieth of the time.
constexpr int rest_for_each_unit_of_work = 19;

const std::string& tenant_of(const rules::Rule& rule) {
  return rule.policy()->signals.front().query.tenant;
}

}  // namespace

struct ForecastLoader::Job {
  Job(rules::LoadHistory history, query::Client& client, query::HistoryReader::Pacing pacing, Instant now)
      : rule(history.rule()),
        load(std::move(history)),
        reader(client, load.plan(), std::move(pacing)),
        began(now) {}

  rules::Rule rule;
  query::LoadReader load;
  query::HistoryReader reader;
  Instant began;
};

ForecastLoader::ForecastLoader(net::EventLoop& loop, rules::Engine& engine, query::Client& client,
                               Pacing pacing)
    : loop_(loop), engine_(engine), client_(client), pacing_(std::move(pacing)), next_run_(loop) {}

ForecastLoader::~ForecastLoader() = default;

void ForecastLoader::want(const rules::RuleId& rule) {
  if (const auto rest = rests_.find(rule); rest != rests_.end() && loop_.steady_now() < rest->second) {
    return;
  }
  if (wanted_.insert(rule).second) {
    waiting_.push_back(rule);
    run_soon();
  }
}

void ForecastLoader::forget(const rules::RuleEdits& edits) {
  for (const rules::RuleId& rule : edits.removed) {
    forget(rule);
  }
  for (const rules::Rule& rule : edits.upserted) {
    forget(rule.id);
  }
  std::erase_if(waiting_, [&](const rules::RuleId& rule) { return !wanted_.contains(rule); });
}

void ForecastLoader::forget(const rules::RuleId& rule) {
  rests_.erase(rule);
  if (wanted_.erase(rule) > 0) {
    jobs_.remove_if([&](const Job& job) { return job.rule.id == rule; });
  }
}

std::size_t ForecastLoader::under_way(const std::string& source) const {
  std::size_t count = 0;
  for (const Job& job : jobs_) {
    count += job.reader.under_way(source);
  }
  return count;
}

// Not at once: a reader may be in the middle of a call.
void ForecastLoader::run_soon() {
  next_run_.start(Duration::zero(), [this] { run(); });
}

void ForecastLoader::run() {
  for (auto job = jobs_.begin(); job != jobs_.end();) {
    if (job->reader.is_idle() && !job->load.next()) {
      end(*job);
      job = jobs_.erase(job);
    } else {
      ++job;
    }
  }
  begin_jobs();
  for (Job& job : jobs_) {
    if (job.reader.is_idle()) {
      ask_for_piece(job);
    } else {
      job.reader.run();
    }
  }
}

// A team whose queries are slow leaves a place for the others.
bool ForecastLoader::may_begin(const rules::RuleId& rule) const {
  const std::string& tenant = tenant_of(engine_.rule(rule));
  return tenant.empty() ||
         std::ranges::none_of(jobs_, [&](const Job& job) { return tenant_of(job.rule) == tenant; });
}

void ForecastLoader::begin_jobs() {
  const auto room = [this](const std::string& source) -> std::size_t {
    return under_way(source) < pacing_.room(source) ? 1 : 0;
  };
  for (auto rule = waiting_.begin(); rule != waiting_.end() && jobs_.size() < most_jobs;) {
    if (!may_begin(*rule)) {
      ++rule;
      continue;
    }
    if (auto history = engine_.begin_load_history(*rule, loop_.now())) {
      jobs_.emplace_back(std::move(*history), client_,
                         query::HistoryReader::Pacing{room, pacing_.on_query_end}, loop_.steady_now());
    } else {
      wanted_.erase(*rule);
    }
    rule = waiting_.erase(rule);
  }
}

void ForecastLoader::ask_for_piece(Job& job) {
  const query::Steps steps = *job.load.next();
  const auto on_end = [this, &job](const std::optional<Fault>& failure) {
    if (failure) {
      job.load.refuse(*failure);
    }
    run_soon();
  };
  job.reader.read(job.rule.id, {.required = job.load.needs().required,
                                .optional = job.load.needs().fallbacks,
                                .present = {{}, steps.first + (steps.count * steps.interval)},
                                .interval = steps.interval,
                                .cycles = steps.count,
                                .cycles_in_a_piece = steps.count,
                                .on_piece = std::bind_front(&query::LoadReader::take, &job.load),
                                .on_end = on_end});
}

void ForecastLoader::end(Job& job) {
  if (const std::string& failure = job.load.history().failure(); !failure.empty()) {
    log::warn("{}: some of the history for its forecast cannot be read ({})", job.rule.origin, failure);
  }
  engine_.finish_load_history(std::move(job.load.history()));
  wanted_.erase(job.rule.id);
  if (const Instant now = loop_.steady_now(); job.rule.as<rules::Fleet>() != nullptr) {
    rests_[job.rule.id] = now + (rest_for_each_unit_of_work * (now - job.began));
  }
}

}  // namespace trimtab::daemon
