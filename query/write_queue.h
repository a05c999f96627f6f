#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "core/enum.h"
#include "core/write_batch.h"
#include "net/backoff.h"
#include "net/credentials/authorized_client.h"
#include "query/receiver.h"

namespace trimtab::query {

/// What has become of some samples. Those that are `retried` are still in the queue.
BOOST_DEFINE_FIXED_ENUM_CLASS(Delivery, std::uint8_t, sent, retried, refused, dropped)

/// Sends batches to one receiver, by Prometheus's remote write 1.0. A series has one sample in a round, so a
/// round's batches go side by side, and each series arrives in order.
class WriteQueue {
 public:
  using Listener = std::function<void(Delivery, std::size_t samples)>;

  /// `name` is for the log.
  WriteQueue(net::EventLoop& loop, const Receiver& receiver, std::string name, Listener listener);

  /// What is waiting stays, and is sent with the new settings.
  void configure(const Receiver& receiver);
  /// Makes room by dropping the oldest batches, but none of this round.
  void push(std::vector<WriteBatch> round);
  /// Gives up on what is waiting.
  void drop_all();

  const Receiver& receiver() const { return receiver_; }
  std::size_t samples() const { return samples_; }

 private:
  struct Entry {
    WriteBatch batch;
    std::uint64_t round;
    net::HttpClient::Transfer transfer;
  };
  using Place = std::list<Entry>::iterator;

  void send_more();
  void take(Place entry, const net::TransferResult& result);
  void remove(Place entry, Delivery delivery);
  void complain(const std::string& trouble);

  net::EventLoop& loop_;
  Receiver receiver_;
  std::string name_;
  Listener listener_;
  net::HttpClient connections_;
  std::unique_ptr<net::AuthorizedClient> http_;
  std::list<Entry> entries_;
  std::uint64_t rounds_ = 0;
  std::size_t bytes_ = 0;
  std::size_t samples_ = 0;
  net::Backoff backoff_;
  net::Timer pause_;
  bool is_failing_ = false;
  Instant complain_again_at_;
};

}  // namespace trimtab::query
