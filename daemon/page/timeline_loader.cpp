#include "daemon/page/timeline_loader.h"

#include <algorithm>
#include <array>
#include <utility>

namespace trimtab::daemon {
namespace {

/// What has failed may work in a moment.
Duration lifetime_of(const render::Timeline& timeline, render::Span span) {
  using namespace std::chrono_literals;
  constexpr std::array<Duration, enum_count<render::Span>> by_span{10s, 1min, 5min};
  const Duration usual = by_span.at(static_cast<std::size_t>(span));
  return timeline.failure.empty() ? usual : by_span.front();
}

}  // namespace

void TimelineLoader::configure(query::Sources sources) {
  const std::scoped_lock lock(mutex_);
  new_sources_ = std::move(sources);
}

void TimelineLoader::load(const exporter::ChartRequest& request, Callback on_done) {
  std::erase_if(cache_,
                [now = loop_.steady_now()](const auto& entry) { return entry.second.expires <= now; });
  const Key key{request.decision->target, request.decision->is_pool(), request.span};
  const auto job = std::ranges::find(jobs_, key, &Job::key);
  if (const auto cached = cache_.find(key); cached != cache_.end()) {
    on_done(&cached->second.timeline);
  } else if (job != jobs_.end() && job->readers.size() < most_readers_of_one) {
    job->readers.push_back(std::move(on_done));
  } else if (job == jobs_.end() && jobs_.size() < most_waiting) {
    jobs_.push_back({key, request, {std::move(on_done)}});
    begin_next();
  } else {
    on_done(nullptr);
  }
}

void TimelineLoader::begin_next() {
  if (jobs_.empty() || reader_ || pause_.running()) {
    return;
  }
  query::Client& client = client_ ? *client_ : client_.emplace(loop_);
  if (const std::scoped_lock lock(mutex_); new_sources_) {
    client.configure(*std::exchange(new_sources_, std::nullopt));
  }
  const auto main_source = client.sources().find("");
  reader_.emplace(*jobs_.front().request.decision, jobs_.front().request.span,
                  main_source != client.sources().end() ? main_source->second.selector : "",
                  loop_.wall_now());
  began_ = loop_.steady_now();
  ask();
}

std::optional<Fault> TimelineLoader::reason_not_to_ask(const std::string& source) const {
  if (!client_->sources().contains(source)) {
    return Fault{FaultKind::unreachable, "it is not in the configuration"};
  }
  const render::SourceStates states = snapshots_.daemon_state(loop_.steady_now()).sources;
  const auto state = states.find(source);
  // A query that is wrong says nothing about its source.
  if (state != states.end() && state->second.fault && state->second.fault->kind != FaultKind::query_error) {
    return Fault{FaultKind::unreachable, "it is not asked for charts while it is down or overloaded"};
  }
  return std::nullopt;
}

void TimelineLoader::ask() {
  while (!reader_->has_ended()) {
    const query::Inquiry inquiry = reader_->inquiry();
    if (const auto fault = reason_not_to_ask(inquiry.source)) {
      reader_->refuse(*fault);
      continue;
    }
    call_ = client_->range(inquiry, reader_->steps(), client_->sources().at(inquiry.source).timeout,
                           [this](const query::RangeReply& reply) {
                             if (reply) {
                               reader_->take(*reply);
                             } else {
                               reader_->refuse(reply.error());
                             }
                             ask();
                           });
    return;
  }
  finish();
}

void TimelineLoader::finish() {
  const Instant now = loop_.steady_now();
  const Job job = std::move(jobs_.front());
  jobs_.pop_front();
  if (cache_.size() >= most_cached) {
    cache_.erase(
        std::ranges::min_element(cache_, {}, [](const auto& entry) { return entry.second.expires; }));
  }
  const Instant expires = now + lifetime_of(reader_->timeline(), job.request.span);
  const Cached& cached = cache_[job.key] = {std::move(reader_->timeline()), expires};
  reader_.reset();
  call_.reset();
  pause_.start(std::max(now - began_, shortest_pause), [this] { begin_next(); });
  for (const Callback& on_done : job.readers) {
    on_done(&cached.timeline);
  }
}

}  // namespace trimtab::daemon
