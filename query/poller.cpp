#include "query/poller.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace trimtab::query {
namespace {

constexpr const char* waits_its_turn = "the source is overloaded, so the query waits its turn";

}  // namespace

Poller::Poller(net::EventLoop& loop, Client& client, Callbacks callbacks)
    : loop_(loop), callbacks_(std::move(callbacks)), client_(client), slow_query_timer_(loop) {}

void Poller::apply(const rules::RuleEdits& edits) {
  for (const rules::Rule& rule : edits.upserted) {
    forget(plan_.upsert(rule));
  }
  for (const rules::RuleId& rule : edits.removed) {
    forget(plan_.remove(rule));
  }
  std::erase_if(lanes_, [&](const auto& entry) { return !client_.sources().contains(entry.first); });
}

void Poller::forget(const std::vector<RequestId>& requests) {
  records_.resize(plan_.id_limit());
  joiners_.resize(plan_.id_limit());
  for (const RequestId request : requests) {
    records_[request] = {};
    joiners_[request] = {};
  }
}

void Poller::start_cycle(Moment time, Duration allowed, std::span<const rules::Rule* const> rules) {
  end_cycle();
  time_ = time;
  began_ = loop_.steady_now();
  ends_ = began_ + allowed;
  attempts_.resize(plan_.id_limit());
  enqueue(line_up(rules));
  if (!all_ended()) {
    start_slow_query_timer();
  }
}

std::pair<Instant, Duration> Poller::last_turn_and_latency(const Plan::Needs& needs) const {
  Instant turn = Instant::max();
  Duration latency{};
  for (const RequestId request : needs.required) {
    if (const Record& record = records_[request]; !record.hung) {
      turn = std::min(turn, record.turn);
      latency = std::max(latency, record.latency);
    }
  }
  return {turn, latency};
}

// A rule needs all its answers in one cycle, so its queries stay together. The rule that has waited longest
// goes first, and of equals the quickest.
std::vector<SendQueue::Entry> Poller::line_up(std::span<const rules::Rule* const> rules) {
  std::vector<std::tuple<Instant, Duration, std::size_t, const Plan::Needs*>> order;
  order.reserve(rules.size());
  for (const rules::Rule* rule : rules) {
    const Plan::Needs& needs = plan_.needs(rule->id);
    const auto [turn, latency] = last_turn_and_latency(needs);
    order.emplace_back(turn, latency, order.size(), &needs);
  }
  std::ranges::sort(order);
  std::vector<SendQueue::Entry> entries;
  for (const auto& [turn, latency, index, needs] : order) {
    for (const auto* list : {&needs->required, &needs->fallbacks}) {
      for (const RequestId request : *list) {
        if (const Record& record = records_[request]; attempts_[request].readers.empty()) {
          entries.push_back(
              {request, record.hung ? record.turn : turn, record.hung, plan_.request(request).tenant});
        }
        attempts_[request].readers.push_back({&rules[index]->id, needs});
      }
    }
  }
  std::ranges::stable_sort(entries, {}, &SendQueue::Entry::turn);
  return entries;
}

void Poller::enqueue(const std::vector<SendQueue::Entry>& entries) {
  for (const SendQueue::Entry& entry : entries) {
    const std::string& source = plan_.request(entry.request).source;
    Lane& lane = lanes_[source];
    if (!lane.queue) {
      lane.queue.emplace();
      lane.has_first_in_line = false;
      lane.limit.begin_cycle(client_.sources().at(source), began_, ends_);
    }
    lane.queue->add(entry);
    if (!entry.hung && !std::exchange(lane.has_first_in_line, true)) {
      mark_first_in_line(*attempts_[entry.request].readers.front().needs, source);
    }
  }
  unfinished_ = entries.size();
}

void Poller::mark_first_in_line(const Plan::Needs& needs, const std::string& source) {
  for (const RequestId request : needs.required) {
    attempts_[request].goes_first = attempts_[request].goes_first || plan_.request(request).source == source;
  }
}

void Poller::end_cycle() {
  slow_query_timer_.cancel();
  attempts_.clear();
  for (auto& [source, lane] : lanes_) {
    lane.queue.reset();
    lane.fault.reset();
  }
  unfinished_ = 0;
}

void Poller::start_slow_query_timer() {
  Duration shortest = std::chrono::seconds(1);
  for (const auto& [name, source] : client_.sources()) {
    shortest = std::min(shortest, source.patience());
  }
  slow_query_timer_.start(std::max(shortest, Duration(1)), [this] {
    for (auto& [source, lane] : lanes_) {
      if (lane.queue) {
        // Until one is answered, it cannot be told whether these hang or the source is swamped.
        lane.queue->lose_patience(SendQueue::most_recent / (lane.limit.has_answered() ? 1 : 4));
      }
    }
    start_slow_query_timer();
  });
  send_more();
}

void Poller::send_more() {
  for (auto& [source, lane] : lanes_) {
    if (lane.queue && !all_ended()) {
      send_more(source, lane);
    }
  }
}

void Poller::send_more(const std::string& source, Lane& lane) {
  const Instant now = loop_.steady_now();
  if (const Throttle& throttle = client_.throttle(source); now < throttle.ends()) {
    if (throttle.ends() >= ends_ && lane.queue->under_way() == 0) {
      for (const RequestId request : lane.queue->drop_waiting()) {
        leave_out(request, throttle.why());
      }
    }
    return;
  }
  const std::size_t most = client_.sources().at(source).max_concurrency;
  const std::size_t limit =
      std::min(lane.limit.allowed(now), most - std::min(most, callbacks_.others_under_way(source)));
  while (const auto request = lane.queue->take(limit)) {
    lane.limit.note_sent(lane.queue->under_way());
    send(*request);
  }
}

void Poller::send(RequestId request) {
  const Plan::Request& planned = plan_.request(request);
  attempts_[request].sent_at = loop_.precise_now();
  const auto on_done = [this, request](const Reply& reply) {
    take_reply(request, reply);
    send_more();
  };
  const auto on_slice = [this, request](const InstantVector& slice) {
    joiners_[request].add_slice(slice, plan_.request(request));
  };
  joiners_[request].drop_slices();
  attempts_[request].call =
      client_.instant({planned.source, planned.promql, planned.tenant}, time_, on_done,
                      RequestJoiner::takes_slices(planned) ? OnSlice(on_slice) : nullptr);
}

Duration Poller::age_of(RequestId request) const {
  return std::chrono::floor<Duration>(loop_.precise_now() - *attempts_[request].sent_at);
}

Duration Poller::patience_with(RequestId request) const {
  return client_.sources().at(plan_.request(request).source).patience();
}

void Poller::take_reply(RequestId request, const Reply& reply) {
  const Instant now = loop_.steady_now();
  Lane& lane = lane_of(request);
  Attempt& attempt = attempts_[request];
  const Instant pause_ends = client_.throttle(plan_.request(request).source).ends();
  const bool is_refused = !reply && now < pause_ends;
  if (is_refused && std::exchange(lane.throttled_until, pause_ends) <= now) {
    lane.limit.note_refusal(lane.queue->under_way());
  }
  if (is_refused && !std::exchange(attempt.was_refused, true)) {
    callbacks_.on_query(plan_.request(request).promql, age_of(request), &reply.error());
    attempt.sent_at.reset();
    lane.queue->put_back(request);
    return;
  }
  lane.queue->ended(request);
  if (is_refused) {
    take_miss(request, reply.error(), lane.limit.has_answered());
  } else if (!reply && reply.error().kind == FaultKind::unreachable &&
             age_of(request) > patience_with(request)) {
    take_miss(request, reply.error(), lane_of(request).limit.has_answered_slowly());
  } else {
    if (reply) {
      lane.limit.note_answer(age_of(request), now);
    }
    records_[request] = {.turn = began_, .latency = age_of(request)};
    finish(request, reply);
  }
}

// One that has been crowded out goes first next time. If it is missed again, the fault is its own.
void Poller::take_miss(RequestId request, const Fault& fault, bool source_was_busy) {
  Record& record = records_[request];
  const bool crowded_out = !std::exchange(record.missed, true) && source_was_busy;
  lane_of(request).limit.note_timeout(crowded_out);
  if (!crowded_out) {
    record.turn = began_;
  }
  finish(request, crowded_out ? make_fault(FaultKind::skipped, waits_its_turn) : tl::unexpected(fault));
}

void Poller::cut_off(RequestId request) {
  const bool was_sent_late = loop_.steady_now() - began_ - age_of(request) > patience_with(request);
  const std::string why = "no complete response by the end of the cycle";
  if (was_sent_late && lane_of(request).limit.has_answered() && !records_[request].hung) {
    leave_out(request, why);
  } else {
    take_miss(request, {FaultKind::unreachable, why}, lane_of(request).limit.has_answered_slowly());
  }
}

// There is no turn to wait for at a source that answers nothing, or for a rule that went first and still does
// not fit.
void Poller::leave_out(RequestId request, std::string why) {
  const Lane& lane = lane_of(request);
  const Attempt& attempt = attempts_[request];
  Record& record = records_[request];
  const bool is_too_large = attempt.goes_first && lane.throttled_until <= began_;
  const bool has_to_wait = lane.limit.has_answered() && !record.hung && !is_too_large;
  record.turn = attempt.goes_first ? began_ : record.turn;
  finish(request, has_to_wait ? make_fault(FaultKind::skipped, waits_its_turn)
                              : make_fault(FaultKind::unreachable, std::move(why)));
}

void Poller::finish(RequestId request, const Reply& reply) {
  const Plan::Request& planned = plan_.request(request);
  Attempt& attempt = attempts_[request];
  attempt.call.reset();
  callbacks_.on_query(planned.promql, attempt.sent_at ? loop_.precise_now() - *attempt.sent_at : Latency(),
                      fault_of(reply));
  if (auto& fault = lane_of(request).fault; !reply && (!fault || reply.error().kind == FaultKind::skipped)) {
    fault = reply.error();
  }
  attempt.series =
      fault_of(reply) == nullptr ? std::optional(reply->in_slices + reply->size()) : std::nullopt;
  attempt.answers = joiners_[request].finish(reply, planned);
  for (const auto& [rule, needs] : attempt.readers) {
    if (all_in(needs->required)) {
      callbacks_.on_rule(*rule);
    }
  }
  if (--unfinished_ == 0) {
    slow_query_timer_.cancel();
    callbacks_.on_all_ended();
  }
}

void Poller::conclude() {
  for (auto& [source, lane] : lanes_) {
    lane.is_overloaded = lane.queue ? lane.queue->has_waiting() : lane.is_overloaded;
  }
  for (RequestId request = 0; request < attempts_.size(); ++request) {
    const Attempt& attempt = attempts_[request];
    if (attempt.readers.empty()) {
      continue;
    }
    if (const Throttle& throttle = client_.throttle(plan_.request(request).source);
        attempt.answers.empty() && !attempt.sent_at) {
      leave_out(request,
                throttle.ends() > began_ ? throttle.why() : "not sent: slow queries took the whole cycle");
    } else if (attempt.answers.empty()) {
      cut_off(request);
    }
    Record& record = records_[request];
    record.hung =
        record.hung || (record.missed && record.turn == began_ && lane_of(request).limit.has_answered());
  }
  for (auto& [source, lane] : lanes_) {
    if (lane.queue) {
      lane.limit.end_cycle(!lane.is_overloaded);
    }
  }
}

std::size_t Poller::room_for_ranges(const std::string& source) const {
  const std::size_t most = client_.sources().at(source).max_concurrency;
  const auto found = lanes_.find(source);
  if (found == lanes_.end()) {
    return 1;
  }
  const Lane& lane = found->second;
  if (loop_.steady_now() < client_.throttle(source).ends() || (lane.queue && lane.queue->has_waiting())) {
    return 0;
  }
  const std::size_t share =
      lane.is_overloaded ? 1 : std::clamp<std::size_t>(lane.limit.standing() / 2, 1, SendQueue::most_recent);
  return std::min(share, most - std::min(most, lane.queue ? lane.queue->under_way() : 0));
}

std::size_t Poller::under_way(const std::string& source) const {
  const auto lane = lanes_.find(source);
  return lane != lanes_.end() && lane->second.queue ? lane->second.queue->under_way() : 0;
}

std::map<std::string, bool> Poller::sources_that_answered() const {
  std::map<std::string, bool> sources;
  for (const auto& [source, lane] : lanes_) {
    if (lane.queue) {
      sources.emplace(source, lane.limit.has_answered());
    }
  }
  return sources;
}

std::map<std::string, Fault> Poller::source_faults() const {
  std::map<std::string, Fault> faults;
  for (const auto& [source, lane] : lanes_) {
    if (lane.fault && (!lane.limit.has_answered() || lane.fault->kind == FaultKind::skipped)) {
      faults.emplace(source, *lane.fault);
    }
  }
  return faults;
}

bool Poller::all_in(const std::vector<RequestId>& requests) const {
  return std::ranges::none_of(requests,
                              [&](RequestId request) { return attempts_[request].answers.empty(); });
}

rules::CycleSource::Progress Poller::progress(const rules::RuleId& rule) const {
  using Progress = rules::CycleSource::Progress;
  const Plan::Needs& needs = plan_.needs(rule);
  if (!all_in(needs.required)) {
    return Progress::waiting;
  }
  return all_in(needs.fallbacks) ? Progress::complete : Progress::all_but_fallbacks;
}

bool Poller::succeeded(const rules::RuleId& rule) const {
  return std::ranges::all_of(plan_.needs(rule).required,
                             [&](RequestId request) { return attempts_[request].series.has_value(); });
}

std::size_t Poller::most_series(const rules::RuleId& rule) const {
  std::size_t most = 0;
  for (const RequestId request : plan_.needs(rule).required) {
    most = std::max(most, attempts_[request].series.value_or(0));
  }
  return most;
}

rules::Answers Poller::answers(const rules::RuleId& rule) const {
  return plan_.answers(rule, [this](Plan::Position position) -> const rules::Answer& {
    const std::vector<rules::Answer>& joined = attempts_[position.request].answers;
    return joined.empty() ? not_yet_ : joined[position.grouping];
  });
}

}  // namespace trimtab::query
