#include "daemon/remote_writes.h"

#include <algorithm>
#include <utility>

#include "exporter/metrics/gauges.h"
#include "kube/identity.h"
#include "net/url.h"

namespace trimtab::daemon {
namespace {

constexpr Duration patience_at_stop = std::chrono::seconds(2);
constexpr Duration patience_after_reload = std::chrono::minutes(1);
constexpr Duration sweep_period(20);

}  // namespace

RemoteWrites::Stream::Stream(RemoteWrites& owner, const query::Receiver& receiver, std::string stream_name)
    : name(std::move(stream_name)),
      queue(owner.loop_, receiver, "remote write to " + name,
            [this, &metrics = owner.metrics_](query::Delivery delivery, std::size_t samples) {
              metrics.record_remote_write(name, trimtab::name(delivery), samples);
              metrics.record_remote_queue(name, queue.samples());
            }),
      earliest(owner.loop_.wall_now()) {
  for (const std::string_view result : enum_names<query::Delivery>) {
    owner.metrics_.record_remote_write(name, result, 0);
  }
}

RemoteWrites::RemoteWrites(net::EventLoop& loop, exporter::ProcessMetrics& metrics)
    : loop_(loop), metrics_(metrics), next_sweep_(loop) {}

void RemoteWrites::configure(const std::vector<query::Receiver>& receivers,
                             const net::ListenAddress& listen) {
  identity_ = {{"job", "trimtab"}, {"instance", fmt::format("{}:{}", kube::host_name(), listen.port)}};
  Streams old = std::exchange(streams_, {});
  std::vector<const query::Receiver*> changed;
  for (const query::Receiver& receiver : receivers) {
    const auto same =
        std::ranges::find(old, receiver, [](const Stream& stream) { return stream.queue.receiver(); });
    if (same != old.end()) {
      streams_.splice(streams_.end(), old, same);
    } else {
      changed.push_back(&receiver);
    }
  }
  for (const query::Receiver* receiver : changed) {
    const auto same_url = std::ranges::find(old, receiver->url,
                                            [](const Stream& stream) { return stream.queue.receiver().url; });
    if (same_url != old.end()) {
      same_url->queue.configure(*receiver);
      streams_.splice(streams_.end(), old, same_url);
    } else {
      streams_.emplace_back(*this, *receiver, free_name(receiver->url, old));
    }
  }
  retire(std::move(old), patience_after_reload);
}

// The rest of a URL may hold a secret.
std::string RemoteWrites::free_name(const std::string& url, const Streams& others) const {
  const std::string server = net::split_url(url).authority();
  std::string name = server;
  for (int number = 2;
       std::ranges::count(streams_, name, &Stream::name) + std::ranges::count(others, name, &Stream::name) >
       0;
       ++number) {
    name = fmt::format("{}#{}", server, number);
  }
  return name;
}

void RemoteWrites::send(const rules::Snapshot& snapshot, WallTime cycle) {
  for (Stream& stream : streams_) {
    const std::optional<WallTime> last = std::exchange(stream.last_cycle, cycle);
    if (last == cycle) {
      continue;
    }
    Labels added = stream.queue.receiver().labels;
    added.insert(identity_.begin(), identity_.end());
    exporter::SeriesTable table = stream.encoder.new_table(added);
    exporter::write_samples(snapshot, table);
    metrics_.write_samples(table);
    const bool clock_was_set_back = last && cycle < *last;
    push(stream, std::move(table), clock_was_set_back ? cycle : std::max(cycle, stream.earliest));
  }
}

void RemoteWrites::push(Stream& stream, exporter::SeriesTable table, WallTime time) {
  stream.earliest = time + Duration(1);
  stream.queue.push(stream.encoder.encode(std::move(table), time));
  metrics_.record_remote_queue(stream.name, stream.queue.samples());
}

void RemoteWrites::stop(std::function<void()> on_done) {
  on_stopped_ = std::move(on_done);
  retire(std::exchange(streams_, {}), patience_at_stop);
}

void RemoteWrites::retire(Streams streams, Duration patience) {
  const Instant deadline = loop_.steady_now() + patience;
  for (Stream& stream : streams) {
    push(stream, exporter::SeriesTable(Labels()), std::max(loop_.wall_now(), stream.earliest));
    stream.give_up_at = deadline;
  }
  retiring_.splice(retiring_.end(), streams);
  for (Stream& stream : retiring_) {
    stream.give_up_at = std::min(stream.give_up_at, deadline);
  }
  sweep();
}

void RemoteWrites::sweep() {
  for (Stream& stream : retiring_) {
    if (loop_.steady_now() >= stream.give_up_at) {
      stream.queue.drop_all();
    }
  }
  retiring_.remove_if([](const Stream& stream) { return stream.queue.samples() == 0; });
  if (!retiring_.empty()) {
    next_sweep_.start(sweep_period, [this] { sweep(); });
  } else if (on_stopped_) {
    std::exchange(on_stopped_, nullptr)();
  }
}

}  // namespace trimtab::daemon
