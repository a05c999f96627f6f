#include "daemon/evaluator.h"

#include <algorithm>
#include <vector>

#include "core/io/log.h"
#include "core/text.h"
#include "render/words.h"

namespace trimtab::daemon {

Evaluator::Evaluator(net::EventLoop& loop, rules::Engine& engine, query::Client& client, Start start,
                     Callbacks callbacks)
    : start_(start),
      callbacks_(std::move(callbacks)),
      scheduler_(engine, *this),

      poller_(loop, client,
              {.on_query = std::bind_front(&Evaluator::on_query, this),
               .on_rule = std::bind_front(&rules::Scheduler::consider, &scheduler_),
               .on_all_ended = std::bind_front(&Evaluator::end_soon_if_done, this),
               .others_under_way = std::bind_front(&Evaluator::others_under_way, this)}),
      history_(client, poller_.plan(),
               {.room = std::bind_front(&query::Poller::room_for_ranges, &poller_),
                .on_query_end = [this] { poller_.send_more(); }}),
      end_(loop),
      second_look_(loop),
      more_history_(loop) {}

void Evaluator::edit(const rules::RuleEdits& edits) {
  for (const rules::RuleId& rule : edits.removed) {
    withdraw(rule);
    edited_[rule] = std::nullopt;
  }
  for (const rules::Rule& rule : edits.upserted) {
    withdraw(rule.id);
    edited_[rule.id] = rule;
  }
}

void Evaluator::limit_to(const rules::Rules& rules) {
  poller_.apply({.upserted = rules});
  scheduler_.limit_to(rules);
}

void Evaluator::withdraw(const rules::RuleId& rule) {
  if (scheduler_.withdraw(rule)) {
    reconsider();
  }
}

void Evaluator::update_plan() {
  rules::RuleEdits edits;
  for (auto& [id, rule] : std::exchange(edited_, {})) {
    if (rule) {
      edits.upserted.push_back(std::move(*rule));
    } else {
      edits.removed.push_back(id);
    }
  }
  poller_.apply(edits);
}

std::size_t Evaluator::others_under_way(const std::string& source) const {
  return (callbacks_.under_way_in_all ? callbacks_.under_way_in_all(source) : under_way(source)) -
         poller_.under_way(source);
}

void Evaluator::start_cycle(Moment time, Duration allowed, Scope scope) {
  update_plan();
  scope_ = scope;
  ending_ = false;
  end_.start(allowed, [this] { end_cycle(); });
  poller_.start_cycle(time, allowed, scheduler_.begin(time, scope));
  reconsider();
}

void Evaluator::abandon_cycle() {
  end_.cancel();
  poller_.end_cycle();
}

void Evaluator::reconsider() {
  second_look_.start(Duration::zero(), [this] {
    if (!idle()) {
      scheduler_.consider_all();
      end_soon_if_done();
    }
  });
}

void Evaluator::on_query(std::string_view promql, query::Latency latency, const Fault* failure) {
  callbacks_.on_query(promql, latency, failure);
  if (!history_.is_idle() && !more_history_.running()) {
    more_history_.start(Duration::zero(), [this] { history_.run(); });
  }
}

// A query that fails now would fail over a range too, and hold up the decision while it did.
bool Evaluator::offers_history(const rules::Rule& rule) const {
  return start_ == Start::warm && !ending_ && poller_.succeeded(rule.id);
}

void Evaluator::read_history(rules::WarmStart& warm_start) {
  const rules::Rule& rule = warm_start.rule();
  const query::Plan& plan = poller_.plan();
  const query::Plan::Needs& needs = plan.needs(rule.id);
  std::vector<query::RequestId> required = needs.history;
  required.insert(required.end(), needs.required.begin(), needs.required.end());
  // Each step of a shared piece is also a cycle of each of its readers, during which the loop does nothing
  // else.
  std::size_t width = poller_.most_series(rule.id);
  for (const query::RequestId request : required) {
    width = std::max(width, plan.request(request).readers);
  }
  const auto play = [&plan, &warm_start](const query::HistoryPiece& piece) {
    for (int cycle = 0; cycle < piece.cycles; ++cycle) {
      warm_start.run_cycle(piece.answers(plan, warm_start.rule().id, cycle), piece.time_of(cycle));
    }
  };
  history_.read(rule.id, {.required = std::move(required),
                          .optional = needs.fallbacks,
                          .present = warm_start.present(),
                          .interval = rule.policy()->interval,
                          .cycles = warm_start.cycles(),
                          .cycles_in_a_piece = query::cycles_in_a_piece(width),
                          .on_piece = play,
                          .on_end = std::bind_front(&Evaluator::end_history, this, rule)});
}

void Evaluator::end_history(const rules::Rule& rule, const std::optional<Fault>& failure) {
  if (failure) {
    log::warn(
        "{}: starting without history, so nothing scales down until the history has been read or the "
        "scale-down window has filled ({})",
        rule.origin, render::describe(*failure));
  }
  scheduler_.end_warm_start(rule.id, !failure);
  end_soon_if_done();
}

// Not at once: the poller or the history reader is still in the middle of a call.
void Evaluator::end_soon_if_done() {
  if (!ending_ && !idle() && poller_.all_ended() && scheduler_.all_decided()) {
    end_.start(Duration::zero(), [this] { end_cycle(); });
  }
}

void Evaluator::end_cycle() {
  ending_ = true;
  poller_.conclude();
  if (scope_ == Scope::all) {
    source_faults_ = poller_.source_faults();
    callbacks_.on_sources(poller_.sources_that_answered());
  }
  if (const std::size_t late = scheduler_.finish(); late > 0) {
    log::warn("{} starting without history, which is still being read", count_of(late, "rule"));
  }
  poller_.end_cycle();
  history_.run();
  callbacks_.on_end();
}

}  // namespace trimtab::daemon
