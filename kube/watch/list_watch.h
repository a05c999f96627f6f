#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kube/backoff.h"
#include "kube/watch/discovery.h"
#include "kube/watch/object_reader.h"
#include "kube/watch/store.h"

namespace trimtab::kube {

/// A failure of a stream, or the end of a run of them.
struct Incident {
  rules::Kind kind;
  /// Absent at the end.
  std::optional<Fault> fault;
  /// It is not the last failure over again.
  bool is_news = true;
};

/// Follows the objects of one kind through any outage: finds the kind, lists it, and then watches it.
class ListWatch {
 public:
  struct Callbacks {
    std::function<void(const ListWatch&, const Store::Touched&)> on_object;
    /// It has been listed anew, lost or found again.
    std::function<void(const ListWatch&)> on_whole;
    std::function<void(const Incident&)> on_incident;
  };

  ListWatch(net::EventLoop& loop, Client& client, WatchSpec spec, Callbacks callbacks);

  const WatchSpec& spec() const { return spec_; }
  const Store& store() const { return store_; }
  /// Null until the kind has been found.
  const std::shared_ptr<const ObjectReader>& reader() const { return reader_; }
  /// Its first watch has begun, or it has failed.
  bool settled() const { return settled_; }
  /// Why the store is not up to date, if it is not.
  const std::optional<Fault>& lost() const { return lost_; }

  /// The object is known to be past that version. A watch that does not say so soon has stalled.
  void expect_newer(const TargetId& id, const std::string& version);

 private:
  void connect();
  void take_resource(const tl::expected<Resource, ApiError>& resource);
  std::string address(const std::string& parameters) const;
  void list(const std::string& next);
  void take_page(const ApiReply& reply);
  void watch();
  void take_line(std::string_view line);
  void take_end(const ApiReply& reply);
  void mark_found();
  void retry(const ApiError& error);

  net::EventLoop& loop_;
  Client& client_;
  WatchSpec spec_;
  Callbacks callbacks_;
  Store store_;
  std::shared_ptr<const ObjectReader> reader_;
  bool settled_ = false;
  std::optional<Fault> lost_;

  /// The kind may have been installed anew, under another version.
  bool must_discover_ = true;
  /// Where a watch goes on from. Without one, a list comes first.
  std::string version_;
  std::vector<Revision> listed_;
  bool just_listed_ = false;
  Instant watch_began_;
  Backoff backoff_;
  net::Timer next_;
  net::Timer proof_;
  net::Timer silence_;
  net::Timer expected_;
  std::optional<Discovery> discovery_;
  Client::Call call_;
};

}  // namespace trimtab::kube
