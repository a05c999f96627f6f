#include "kube/write/writer.h"

#include <algorithm>

namespace trimtab::kube {
namespace {

using rules::WriteError;
using rules::WriteResult;
using Outcome = WriteResult::Outcome;

constexpr int most_attempts = 5;
/// An order that has waited longer is left for a newer decision to repeat.
constexpr std::chrono::seconds order_lifetime(10);
constexpr int most_refusals = 5;
/// Times the number of refusals so far.
constexpr std::chrono::milliseconds wait_after_refusal(250);

/// A RoleBasedGroup's webhook refuses a count that the adapter does not have. It reads the adapter from a
/// cache, which may not have seen the write just before.
bool is_refused_for_adapter(const ApiError& error) {
  return error.message.find("while scalingAdapter.enable is true") != std::string::npos;
}

WriteResult failure(const ApiError& error) {
  static const std::map<int, WriteError> by_status{
      {0, WriteError::unreachable}, {401, WriteError::forbidden}, {403, WriteError::forbidden},
      {404, WriteError::not_found}, {409, WriteError::conflict},  {429, WriteError::throttled}};
  const auto known = by_status.find(error.status);
  return {Outcome::failed, known == by_status.end() ? WriteError::refused : known->second, error.message,
          error.status == 0 || error.status == 429 || error.status >= 500};
}

bool still_holds(const rules::WriteOrder& order, const rules::WorkloadFacts& now) {
  const rules::WorkloadFacts& then = *order.workload;
  return then.uid == now.uid && then.replicas == now.replicas && then.annotations == now.annotations &&
         then.autoscalers == now.autoscalers &&
         (!order.heeds_version_state || then.version_state == now.version_state);
}

/// None if the order is void. An adapter's controller copies its count to the group, but only when that count
/// or the group's status changes, so a role takes both.
std::deque<Patch> patches_for(const rules::WriteOrder& order, const Workloads& workloads) {
  const TargetId id{order.workload->name_space, order.workload->object.name};
  const Workloads::Feed* feed = workloads.feed_of(order.workload->object.kind);
  const auto facts = feed != nullptr ? feed->facts(id) : std::nullopt;
  if (feed == nullptr || !facts || !still_holds(order, *facts)) {
    return {};
  }
  const Store::Entry& own = *feed->workloads->store().find(id);
  std::deque<Patch> patches{{feed->workloads->reader(), id, own, "", order.count}};
  if (feed->groups != nullptr) {
    const auto [group_id, group, role] = find_role(feed->groups->store(), id, own.object);
    patches.emplace_back(feed->groups->reader(), group_id, *group, role->name, order.count);
  }
  return patches;
}

}  // namespace

std::size_t Writer::TargetHash::operator()(const TargetId& target) const {
  return std::hash<std::string>()(target.path());
}

Writer::Job::Job(net::EventLoop& loop, rules::WriteOrder wanted, WriteQueue::Ticket own_ticket)
    : order(std::move(wanted)),
      ticket(own_ticket),
      expires(loop.steady_now() + order_lifetime),
      pause(loop) {}

Writer::Writer(net::EventLoop& loop, Client& client, Workloads& workloads, Callbacks callbacks)
    : loop_(loop),
      client_(client),
      workloads_(workloads),
      callbacks_(std::move(callbacks)),
      start_(loop),
      patience_(loop) {}

void Writer::write(const rules::WriteOrder& order) {
  const WriteQueue::Ticket ticket = next_ticket_++;
  Job& job = jobs_.try_emplace(ticket, loop_, order, ticket).first->second;
  queue_.add(ticket, job.order.target.name_space, job.order.is_retry);
  by_target_.emplace(job.order.target, &job);
  start_soon();
}

std::vector<TargetId> Writer::cancel() {
  std::vector<TargetId> targets;
  targets.reserve(jobs_.size());
  for (const auto& [ticket, job] : jobs_) {
    targets.push_back(job.order.target);
  }
  jobs_.clear();
  queue_ = {};
  by_target_.clear();
  return targets;
}

bool Writer::cancel(const TargetId& target) {
  const bool had_one = by_target_.contains(target);
  while (by_target_.contains(target)) {
    drop(by_target_.find(target)->second);
  }
  return had_one;
}

void Writer::start_soon() {
  if (!start_.running()) {
    start_.start(Duration::zero(), [this] { start_more(); });
  }
}

void Writer::start_more() {
  while (const auto ticket = queue_.take(loop_.steady_now())) {
    begin(&jobs_.at(*ticket));
  }
  if (queue_.has_waiting() && !patience_.running()) {
    patience_.start(WriteQueue::patience, [this] { start_more(); });
  }
}

void Writer::begin(Job* job) {
  job->patches = patches_for(job->order, workloads_);
  if (job->patches.empty()) {
    finish(job, {Outcome::overtaken});
  } else if (loop_.steady_now() >= job->expires && hung_at_ > job->expires - order_lifetime) {
    finish(job,
           {Outcome::crowded_out, WriteError::throttled, "it was not sent, since other writes are hanging"});
  } else {
    send(job);
  }
}

void Writer::send(Job* job) {
  while (!job->patches.empty() && job->patches.front().is_needless()) {
    job->patches.pop_front();
  }
  if (job->patches.empty()) {
    finish(job, {job->has_written ? Outcome::written : Outcome::overtaken});
  } else if (loop_.steady_now() >= job->expires || !callbacks_.may_write()) {
    finish(job, {Outcome::overtaken});
  } else {
    ++job->attempts;
    job->call = client_.send(job->patches.front().request(), std::bind_front(&Writer::take_reply, this, job));
  }
}

void Writer::take_reply(Job* job, const ApiReply& reply) {
  if (const Patch& patch = job->patches.front();
      reply ? patch.check(*reply).has_value() : reply.error().status == 409) {
    workloads_.expect_newer(patch.spec(), patch.id(), patch.version());
  }
  if (reply) {
    if (const auto checked = job->patches.front().check(*reply); !checked) {
      finish(job, {Outcome::failed, WriteError::refused, checked.error().message});
      return;
    }
    job->has_written = true;
    job->attempts = 0;
    job->patches.pop_front();
    send(job);
    return;
  }
  const ApiError& error = reply.error();
  const Duration wait = std::max<Duration>(error.retry_after, std::chrono::seconds(1));
  job->conflicts += error.status == 409 ? 1 : 0;
  if (job->attempts < most_attempts && error.status == 409) {
    job->call = client_.send(job->patches.front().reread(), std::bind_front(&Writer::take_reread, this, job));
  } else if (job->attempts < most_attempts && error.status == 429 &&
             loop_.steady_now() + wait + std::chrono::seconds(1) < job->expires) {
    job->pause.start(wait, [this, job] { send(job); });
  } else if (job->refusals < most_refusals && is_refused_for_adapter(error)) {
    --job->attempts;
    ++job->refusals;
    job->pause.start(job->refusals * wait_after_refusal, [this, job] { send(job); });
  } else {
    finish(job, failure(error));
  }
}

void Writer::take_reread(Job* job, const ApiReply& reply) {
  if (!reply) {
    finish(job, failure(reply.error()));
  } else if (const Result<bool> holds = job->patches.front().rebase(*reply); !holds) {
    finish(job, {Outcome::failed, WriteError::refused, holds.error().message});
  } else if (*holds) {
    send(job);
  } else {
    finish(job, {Outcome::overtaken});
  }
}

void Writer::drop(Job* job) {
  const auto [first, last] = by_target_.equal_range(job->order.target);
  by_target_.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == job; }));
  queue_.remove(job->ticket, job->order.target.name_space);
  jobs_.erase(jobs_.find(job->ticket));
  start_soon();
}

void Writer::finish(Job* job, WriteResult result) {
  const TargetId target = job->order.target;
  result.conflicts = job->conflicts;
  if (result.is_costly) {
    hung_at_ = loop_.steady_now();
  }
  drop(job);
  callbacks_.on_end(target, result);
}

}  // namespace trimtab::kube
