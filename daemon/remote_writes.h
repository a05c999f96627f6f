#pragma once

#include <functional>
#include <list>
#include <vector>

#include "exporter/metrics/process_metrics.h"
#include "exporter/remote/write_encoder.h"
#include "query/write_queue.h"
#include "rules/snapshot.h"

namespace trimtab::daemon {

/// Sends what a scrape would give, once a cycle, to each `[[remote_write]]`.
class RemoteWrites {
 public:
  RemoteWrites(net::EventLoop& loop, exporter::ProcessMetrics& metrics);

  /// A receiver whose URL stays keeps its queue. One that is gone is told that its series have ended.
  void configure(const std::vector<query::Receiver>& receivers, const net::ListenAddress& listen);
  /// Sends nothing for a cycle that it has been given before, as when a reload decides some rules again.
  void send(const rules::Snapshot& snapshot, WallTime cycle);
  /// Ends all series. `on_done` follows once the queues are empty, or within two seconds.
  void stop(std::function<void()> on_done);

 private:
  struct Stream {
    Stream(RemoteWrites& owner, const query::Receiver& receiver, std::string stream_name);

    std::string name;
    query::WriteQueue queue;
    exporter::WriteEncoder encoder;
    std::optional<WallTime> last_cycle;
    /// For the next samples. The first cycle is dated before the start, where an earlier process may have
    /// written.
    WallTime earliest;
    /// Once it is no longer configured.
    Instant give_up_at;
  };
  using Streams = std::list<Stream>;

  void push(Stream& stream, exporter::SeriesTable table, WallTime time);
  void retire(Streams streams, Duration patience);
  void sweep();
  std::string free_name(const std::string& url, const Streams& others) const;

  net::EventLoop& loop_;
  exporter::ProcessMetrics& metrics_;
  Labels identity_;
  Streams streams_;
  Streams retiring_;
  net::Timer next_sweep_;
  std::function<void()> on_stopped_;
};

}  // namespace trimtab::daemon
