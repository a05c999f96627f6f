#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kube/client.h"
#include "kube/watch/watch_format.h"
#include "net/backoff.h"

namespace trimtab::kube {

/// Which objects are listed and watched.
struct Collection {
  /// As `/api/v1/namespaces/shop/pods`.
  std::string path;
  /// Either may be empty.
  std::string label_selector;
  std::string field_selector;
};

struct WatchError : ApiError {
  /// Set if the watch told of it in an `ERROR` event.
  std::optional<std::int64_t> event_code;
};

/// Lists a collection and then watches it, through any outage. It knows no kind: its owner reads the objects
/// and keeps what it needs of them. No callback may destroy it.
class ListWatch {
 public:
  using Located = std::function<void(const tl::expected<Collection, ApiError>&)>;

  /// A list comes in pages, and counts only once it is whole.
  struct Listing {
    std::function<Result<void>(const JsonView& object)> add;
    std::function<void()> commit;
    std::function<void()> discard;
  };

  struct Callbacks {
    /// Says where the objects are, at once or later. It is asked again after a 404.
    std::function<void(Located)> locate;
    /// Without it there is no list. Each watch then begins with the objects as the API server has them
    /// cached, and a deletion between two watches goes unnoticed.
    std::optional<Listing> listing;
    /// Gives how many objects the owner now keeps. After an error, all are read anew. It sees no bookmark.
    std::function<Result<std::size_t>(const WatchEvent&)> on_event;
    /// A watch has begun, and has had time to catch up.
    std::function<void()> on_watching;
    /// It will try again after a while.
    std::function<void(const WatchError&)> on_error;
  };

  ListWatch(net::EventLoop& loop, Client& client, Callbacks callbacks);

  /// Drops the request under way, tells `on_error`, and tries again after a while.
  void retry(const WatchError& error);

 private:
  void connect();
  void take_collection(const tl::expected<Collection, ApiError>& collection);
  std::string address(const std::string& parameters) const;
  void list(const std::string& next, std::size_t listed);
  void take_page(std::size_t listed, const ApiReply& reply);
  void watch();
  void take_line(std::string_view line);
  void take_end(const ApiReply& reply);

  net::EventLoop& loop_;
  Client& client_;
  Callbacks callbacks_;
  /// Absent after a 404: the kind may have been installed anew, under another version.
  std::optional<Collection> collection_;
  /// Where a watch goes on from. Without one, a list comes first.
  std::string version_;
  bool just_listed_ = false;
  Instant watch_began_;
  EventParser parser_;
  net::Backoff backoff_;
  net::Timer next_;
  net::Timer proof_;
  Client::Call call_;
};

}  // namespace trimtab::kube
