#include "daemon/evaluator.h"

#include <algorithm>

#include "core/log.h"
#include "render/words.h"

namespace trimtab::daemon {

Evaluator::Evaluator(net::EventLoop& loop, rules::Engine& engine, Start start, Callbacks callbacks)
    : engine_(engine),
      start_(start),
      callbacks_(std::move(callbacks)),
      client_(loop, callbacks_.on_failover),
      poller_(loop, client_,
              {.on_query = callbacks_.on_query,
               .on_job = std::bind_front(&Evaluator::consider, this),
               .on_all_ended = std::bind_front(&Evaluator::end_soon_if_done, this)}),
      answers_(std::bind_front(&query::Poller::answer, &poller_)),
      wake_(loop),
      end_(loop),
      second_look_(loop) {}

void Evaluator::configure(const config::Settings& settings) {
  interval_ = settings.interval;
  engine_.configure(settings.policy);
  client_.configure(settings.sources);
  poller_.configure(settings.policy);
  prerequisites_ = settings.policy.prerequisites();
  order_ = settings.policy.order();
  dependants_.assign(prerequisites_.size(), {});
  for (std::size_t job = 0; job < prerequisites_.size(); ++job) {
    for (const std::size_t earlier : prerequisites_[job]) {
      dependants_[earlier].push_back(job);
    }
  }
  past_plan_ = query::Plan(settings.policy, rules::Tense::past);
}

void Evaluator::start_cycle(Moment time, Duration allowed) {
  time_ = time;
  ending_ = false;
  progress_.assign(poller_.plan().jobs.size(), Progress::waiting);
  end_.start(allowed, [this] { end_cycle(); });
  poller_.start_cycle(time);
  reconsider();
}

void Evaluator::reconsider() {
  second_look_.start(Duration::zero(), [this] {
    if (!idle()) {
      consider_all();
      end_soon_if_done();
    }
  });
}

void Evaluator::consider_all() {
  for (const std::size_t job : order_) {
    if (poller_.has_answers(job)) {
      consider(job);
    }
  }
}

void Evaluator::consider_woken() {
  while (!woken_.empty()) {
    const std::size_t job = woken_.back();
    woken_.pop_back();
    if (poller_.has_answers(job)) {
      consider(job);
    }
  }
  end_soon_if_done();
}

void Evaluator::consider(std::size_t job) {
  const auto is_decided = [this](std::size_t other) { return progress_[other] == Progress::decided; };
  if (progress_[job] != Progress::waiting || !std::ranges::all_of(prerequisites_[job], is_decided) ||
      (!ending_ && !callbacks_.may_decide(job)) ||
      (!poller_.has_standby_answers(job) && engine_.needs_standby(job, answers_, time_))) {
    return;
  }
  progress_[job] = Progress::refilling;
  // A query that fails now would fail over a range too, and hold up the decision while it did.
  const bool may_refill = start_ == Start::warm && !ending_ && poller_.succeeded(job);
  if (auto wanted = may_refill ? engine_.begin_refill(job, answers_, time_) : std::nullopt) {
    refill(job, std::move(*wanted));
  } else {
    decide(job);
  }
}

void Evaluator::refill(std::size_t job, rules::WarmStart refill) {
  rules::WarmStart& kept = refills_.emplace(job, std::move(refill)).first->second;
  query::HistoryReader& history =
      history_ ? *history_ : history_.emplace(client_, past_plan_, time_, interval_);
  history.read({.job = job,
                .cycles = kept.cycles(),
                .series = poller_.most_series(job),
                .on_cycle = std::bind_front(&rules::WarmStart::run_cycle, &kept),
                .on_end = std::bind_front(&Evaluator::end_refill, this, job)});
}

void Evaluator::end_refill(std::size_t job, const std::optional<Fault>& failure) {
  rules::WarmStart refill = std::move(refills_.extract(job).mapped());
  if (failure) {
    log::warn("{}: starting without history, so nothing falls until the window has filled ({})",
              refill.rule().origin, render::describe(*failure));
  } else {
    engine_.adopt(std::move(refill));
  }
  decide(job);
  end_soon_if_done();
}

void Evaluator::decide(std::size_t job) {
  progress_[job] = Progress::decided;
  if (!dependants_[job].empty()) {
    std::ranges::copy(dependants_[job], std::back_inserter(woken_));
    wake_.start(Duration::zero(), [this] { consider_woken(); });
  }
  callbacks_.on_job(job, answers_, engine_.decide(job, answers_, time_));
}

// Not at once: the poller or the history reader is still in the middle of a call.
void Evaluator::end_soon_if_done() {
  if (!ending_ && poller_.all_ended() &&
      std::ranges::count(progress_, Progress::decided) == std::ssize(progress_)) {
    end_.start(Duration::zero(), [this] { end_cycle(); });
  }
}

void Evaluator::end_cycle() {
  ending_ = true;
  history_.reset();
  poller_.give_up();
  while (!refills_.empty()) {
    end_refill(refills_.begin()->first,
               Fault{FaultKind::unreachable, "it was not read by the end of the cycle"});
  }
  consider_all();
  woken_.clear();
  wake_.cancel();
  poller_.end_cycle();
  callbacks_.on_end();
}

}  // namespace trimtab::daemon
