#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "daemon/page/timeline_reader.h"
#include "exporter/snapshot_store.h"
#include "exporter/web/page_routes.h"
#include "query/client.h"

namespace trimtab::daemon {

/// Reads the timelines that pages ask for, on the loop of their port and with connections of its own. However
/// many ask, it has one query under way, for at most half of the time, and none at a source with which the
/// cycles have trouble.
class TimelineLoader {
 public:
  static constexpr std::size_t most_waiting = 16;
  static constexpr std::size_t most_readers_of_one = 16;
  static constexpr std::size_t most_cached = 64;
  static constexpr Duration shortest_pause{100};

  /// The timeline is null if too many are waiting.
  using Callback = std::function<void(const render::Timeline*)>;

  TimelineLoader(net::EventLoop& loop, const exporter::SnapshotStore& snapshots, query::Sources sources)
      : loop_(loop), snapshots_(snapshots), new_sources_(std::move(sources)), pause_(loop) {}

  /// From any thread.
  void configure(query::Sources sources);
  /// `on_done` runs once, perhaps before this returns.
  void load(const exporter::ChartRequest& request, Callback on_done);

 private:
  using Key = std::tuple<TargetId, bool, render::Span>;

  struct Job {
    Key key;
    exporter::ChartRequest request;
    std::vector<Callback> readers;
  };

  struct Cached {
    render::Timeline timeline;
    Instant expires;
  };

  void begin_next();
  void ask();
  std::optional<Fault> reason_not_to_ask(const std::string& source) const;
  void finish();

  net::EventLoop& loop_;
  const exporter::SnapshotStore& snapshots_;
  std::mutex mutex_;
  std::optional<query::Sources> new_sources_;
  /// Made when the first chart is asked for.
  std::optional<query::Client> client_;
  std::map<Key, Cached> cache_;
  /// While there is a reader, the first is under way.
  std::deque<Job> jobs_;
  std::optional<TimelineReader> reader_;
  Instant began_;
  query::Client::Call call_;
  net::Timer pause_;
};

}  // namespace trimtab::daemon
