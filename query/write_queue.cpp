#include "query/write_queue.h"

#include <utility>

#include "core/io/log.h"
#include "core/text.h"

namespace trimtab::query {
namespace {

constexpr int most_batches_under_way = 4;
constexpr std::chrono::minutes complaint_period(1);

Delivery delivery_of(const net::TransferResult& result) {
  if (!result || result->status / 100 == 5 || result->status == 429) {
    return Delivery::retried;
  }
  return result->status / 100 == 2 ? Delivery::sent : Delivery::refused;
}

std::string trouble_of(const net::TransferResult& result) {
  if (!result) {
    return result.error().message;
  }
  // This is how receivers say what is wrong with the samples. A page might repeat the request's credentials.
  const bool explains =
      (result->status == 400 || result->status == 404) && result->content_type.starts_with("text/plain");
  const std::string line = explains ? result->body.substr(0, result->body.find('\n')) : "";
  return fmt::format("HTTP {}{}{}", result->status, line.empty() ? "" : ": ", printable(line, 200));
}

}  // namespace

WriteQueue::WriteQueue(net::EventLoop& loop, const Receiver& receiver, std::string name, Listener listener)
    : loop_(loop),
      receiver_(receiver),
      name_(std::move(name)),
      listener_(std::move(listener)),
      connections_(loop),
      http_(std::make_unique<net::AuthorizedClient>(loop, connections_, receiver.access, name_)),
      pause_(loop) {}

void WriteQueue::configure(const Receiver& receiver) {
  if (std::exchange(receiver_, receiver).access != receiver.access) {
    for (Entry& entry : entries_) {
      entry.transfer.reset();
    }
    http_ = std::make_unique<net::AuthorizedClient>(loop_, connections_, receiver.access, name_);
    pause_.cancel();
    send_more();
  }
}

void WriteQueue::push(std::vector<WriteBatch> round) {
  ++rounds_;
  for (WriteBatch& batch : round) {
    bytes_ += batch.body.size();
    samples_ += batch.samples;
    entries_.push_back({std::move(batch), rounds_});
  }
  // One that is under way stays. Otherwise a receiver that takes longer than a cycle would get none at all.
  for (auto next = entries_.begin();
       bytes_ > receiver_.queue_size && next != entries_.end() && next->round != rounds_;) {
    if (const auto entry = next++; !entry->transfer) {
      remove(entry, Delivery::dropped);
      complain("the queue is full, so its oldest samples are dropped");
    }
  }
  send_more();
}

void WriteQueue::drop_all() {
  if (samples_ > 0) {
    log::warn("{}: giving up on {} that could not be sent", name_, count_of(samples_, "sample"));
  }
  while (!entries_.empty()) {
    remove(entries_.begin(), Delivery::dropped);
  }
}

void WriteQueue::send_more() {
  int room = pause_.running() ? 0 : most_batches_under_way;
  for (auto entry = entries_.begin();
       room > 0 && entry != entries_.end() && entry->round == entries_.front().round; ++entry, --room) {
    if (!entry->transfer) {
      entry->transfer =
          http_->send({.url = receiver_.url,
                       .headers = {"Content-Type: application/x-protobuf", "Content-Encoding: snappy",
                                   "X-Prometheus-Remote-Write-Version: 0.1.0"},
                       .body = entry->batch.body,
                       .timeout = receiver_.timeout},
                      [this, entry](const net::TransferResult& result) { take(entry, result); });
    }
  }
}

void WriteQueue::take(Place entry, const net::TransferResult& result) {
  const Delivery delivery = delivery_of(result);
  if (delivery == Delivery::retried) {
    entry->transfer.reset();
    listener_(delivery, entry->batch.samples);
    complain("the samples are queued, and will be sent again: " + trouble_of(result));
    if (!pause_.running()) {
      pause_.start(backoff_.next(loop_.steady_now(), result ? result->retry_after : Duration()),
                   [this] { send_more(); });
    }
    return;
  }
  if (delivery == Delivery::refused) {
    complain("samples were refused, and are lost: " + trouble_of(result));
  } else if (entries_.size() == 1 && std::exchange(is_failing_, false)) {
    log::info("{}: the receiver takes samples again, and the queue is empty", name_);
  }
  remove(entry, delivery);
  send_more();
}

void WriteQueue::remove(Place entry, Delivery delivery) {
  const std::size_t samples = entry->batch.samples;
  bytes_ -= entry->batch.body.size();
  samples_ -= samples;
  entries_.erase(entry);
  listener_(delivery, samples);
}

void WriteQueue::complain(const std::string& trouble) {
  if (loop_.steady_now() >= complain_again_at_) {
    is_failing_ = true;
    complain_again_at_ = loop_.steady_now() + complaint_period;
    log::warn("{}: {}", name_, trouble);
  }
}

}  // namespace trimtab::query
