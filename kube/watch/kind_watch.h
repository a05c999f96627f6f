#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kube/watch/discovery.h"
#include "kube/watch/list_watch.h"
#include "kube/watch/object_reader.h"
#include "kube/watch/store.h"

namespace trimtab::kube {

/// A failure of a watch, or the end of a run of them.
struct Incident {
  rules::Kind kind;
  /// Absent at the end.
  std::optional<Fault> fault;
  /// It is not the last failure over again.
  bool is_news = true;
};

Fault fault_of(const WatchError& error, const rules::Kind& kind);

/// Keeps a store of one kind of workload, or of the objects that tell of workloads, and knows whether that
/// store is up to date.
class KindWatch {
 public:
  struct Callbacks {
    std::function<void(const KindWatch&, const Store::Touched&)> on_object;
    /// It has been listed anew, lost or found again.
    std::function<void(const KindWatch&)> on_whole;
    std::function<void(const Incident&)> on_incident;
  };

  KindWatch(net::EventLoop& loop, Client& client, WatchSpec spec, Callbacks callbacks);

  const WatchSpec& spec() const { return spec_; }
  const Store& store() const { return store_; }
  /// Null until the kind has been found.
  const std::shared_ptr<const ObjectReader>& reader() const { return reader_; }
  /// Its first watch has begun, or it has failed.
  bool settled() const { return settled_; }
  /// Why the store is not up to date, if it is not.
  const std::optional<Fault>& lost() const { return lost_; }
  /// It is lost because the cluster has no such kind.
  bool is_missing() const { return is_missing_; }

  /// Has it serve that spec too, if it can without a new list.
  bool adapt_to(const WatchSpec& wanted);
  /// The object is known to be past that version. A watch that does not say so soon has stalled.
  void expect_newer(const TargetId& id, const std::string& version);

 private:
  void discover(Client& client, const ListWatch::Located& on_done);
  ListWatch::Listing listing();
  Result<std::size_t> take_event(const WatchEvent& event);
  void mark_found();
  void mark_lost(const WatchError& error);

  WatchSpec spec_;
  Callbacks callbacks_;
  Store store_;
  std::vector<Revision> listed_;
  std::shared_ptr<const ObjectReader> reader_;
  bool settled_ = false;
  bool is_missing_ = false;
  std::optional<Fault> lost_;
  net::Timer expected_;
  std::optional<Discovery> discovery_;
  ListWatch watch_;
};

}  // namespace trimtab::kube
