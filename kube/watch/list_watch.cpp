#include "kube/watch/list_watch.h"

#include <utility>

#include "core/text.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;

/// Parsing a page takes several times its size in memory.
constexpr int page_size = 100;
constexpr Duration list_timeout = 1min;
constexpr std::size_t largest_page = 64 * mebibyte;
/// HTTP/1.1 has no ping, so the API server is asked to end each watch soon, with a bookmark. A connection on
/// which that end does not come has gone silent.
constexpr Duration shortest_watch = 25s;
constexpr Duration longest_watch = 30s;
constexpr Duration longest_wait_for_end = 10s;
/// A watch that ends sooner than this is not resumed at once.
constexpr Duration shortest_sound_watch = 1s;
/// A watch that is resumed begins well even if its version has expired, or if events are yet to be caught up
/// with.
constexpr Duration probation = 250ms;
constexpr Duration longest_wait_for_head = 15s;
/// Begins a watch with the objects in the API server's cache. Without any version, the cache must first prove
/// itself up to date, which times out on an older etcd. With bookmarks, the API server takes it for a
/// streaming list, which it refuses on such an etcd.
constexpr const char* from_cache = "resourceVersion=0";

constexpr std::size_t most_objects = 250'000;

WatchError watch_error(std::string message, int status = 0, Duration retry_after = {}) {
  return {{{std::move(message)}, status, retry_after}};
}

WatchError too_many_objects() {
  return watch_error(fmt::format("there are more than {} of them; use a selector", most_objects), 413, 1min);
}

std::string optional_parameter(std::string_view name, std::string_view value) {
  return value.empty() ? "" : fmt::format("&{}={}", name, percent_encode(value));
}

}  // namespace

ListWatch::ListWatch(net::EventLoop& loop, Client& client, Callbacks callbacks)
    : loop_(loop), client_(client), callbacks_(std::move(callbacks)), next_(loop), proof_(loop) {
  connect();
}

void ListWatch::connect() {
  if (!collection_) {
    callbacks_.locate(std::bind_front(&ListWatch::take_collection, this));
  } else if (callbacks_.listing && version_.empty()) {
    list("", 0);
  } else {
    watch();
  }
}

void ListWatch::take_collection(const tl::expected<Collection, ApiError>& collection) {
  if (collection) {
    collection_ = *collection;
    connect();
  } else {
    retry({collection.error()});
  }
}

std::string ListWatch::address(const std::string& parameters) const {
  return collection_->path + '?' + parameters +
         optional_parameter("labelSelector", collection_->label_selector) +
         optional_parameter("fieldSelector", collection_->field_selector);
}

// Without a version, the list is the present state and comes in pages. From a cache it could be old, and
// whole.
void ListWatch::list(const std::string& next, std::size_t listed) {
  call_ = client_.send(
      {.path = address(fmt::format("limit={}{}", page_size, optional_parameter("continue", next))),
       .timeout = list_timeout,
       .size_limit = largest_page},
      std::bind_front(&ListWatch::take_page, this, listed));
}

void ListWatch::take_page(std::size_t listed, const ApiReply& reply) {
  if (!reply) {
    retry({reply.error()});
  } else if (const Result<Page> page = read_page(*reply, callbacks_.listing->add); !page) {
    retry(watch_error(page.error().message));
  } else if (listed + page->size > most_objects) {
    retry(too_many_objects());
  } else if (!page->next.empty()) {
    list(page->next, listed + page->size);
  } else {
    callbacks_.listing->commit();
    version_ = page->version;
    just_listed_ = true;
    watch();
  }
}

void ListWatch::watch() {
  const auto length =
      std::chrono::floor<std::chrono::seconds>(backoff_.between(shortest_watch, longest_watch));
  const std::string from = callbacks_.listing
                               ? "allowWatchBookmarks=true&resourceVersion=" + percent_encode(version_)
                               : from_cache;
  watch_began_ = loop_.steady_now();
  proof_.start(longest_wait_for_head,
               [this] { retry(watch_error("no answer within " + format_duration(longest_wait_for_head))); });
  const Duration proven_after = std::exchange(just_listed_, false) ? Duration::zero() : probation;
  call_ =
      client_.send({.path = address(fmt::format("watch=true&timeoutSeconds={}&{}", length.count(), from)),
                    .timeout = longest_watch + longest_wait_for_end,
                    .on_line = std::bind_front(&ListWatch::take_line, this),
                    .on_open = [this, proven_after] { proof_.start(proven_after, callbacks_.on_watching); }},
                   std::bind_front(&ListWatch::take_end, this));
}

// An error is mostly that the version has expired. Whatever it was, an event may have been missed.
void ListWatch::take_line(std::string_view line) {
  if (trim(line).empty()) {
    return;
  }
  const auto event = parser_.parse(line);
  if (!event) {
    retry({{{event.error().message}, 410}, event.error().code});
    return;
  }
  version_ = event->version;
  if (event->type == WatchEvent::Type::bookmark) {
    return;
  }
  if (const Result<std::size_t> kept = callbacks_.on_event(*event); !kept) {
    retry(watch_error(kept.error().message, 410));
  } else if (*kept > most_objects) {
    version_.clear();
    retry(too_many_objects());
  }
}

void ListWatch::take_end(const ApiReply& reply) {
  if (!reply) {
    retry({reply.error()});
  } else if (loop_.steady_now() - watch_began_ < shortest_sound_watch) {
    retry(watch_error("the API server ended the watch at once"));
  } else {
    watch();
  }
}

void ListWatch::retry(const WatchError& error) {
  if (error.status == 404) {
    collection_.reset();
  }
  if (error.status == 404 || error.status == 410) {
    version_.clear();
  }
  if (callbacks_.listing) {
    callbacks_.listing->discard();
  }
  proof_.cancel();
  call_.reset();
  next_.start(backoff_.next(loop_.steady_now(), error.retry_after), [this] { connect(); });
  callbacks_.on_error(error);
}

}  // namespace trimtab::kube
