#include "kube/watch/list_watch.h"

#include <utility>

#include "core/text.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;

constexpr int page_size = 250;
constexpr Duration list_timeout = 1min;
constexpr std::size_t largest_page = 64 * mebibyte;
constexpr Duration shortest_watch = 5min;
constexpr Duration longest_watch = 10min;
/// A watch that ends sooner than this is not resumed at once.
constexpr Duration shortest_sound_watch = 1s;
/// A watch that is resumed begins well even if its version has expired, or if events are yet to be caught up
/// with.
constexpr Duration probation = 250ms;
constexpr Duration longest_wait_for_head = 15s;

/// A bookmark comes about once a minute, though that is not promised. After this, the watch is begun anew.
constexpr Duration longest_silence = 150s;
constexpr Duration longest_lag = 5s;

constexpr std::size_t most_objects = 250'000;

ApiError too_many_objects() {
  return {{fmt::format("there are more than {} of them; use a selector", most_objects)}, 413, 1min};
}

FaultKind kind_of(const ApiError& error) {
  return error.status / 100 == 4 && error.status != 429 && error.status != 410 ? FaultKind::query_error
                                                                               : FaultKind::unreachable;
}

}  // namespace

ListWatch::ListWatch(net::EventLoop& loop, Client& client, WatchSpec spec, Callbacks callbacks)
    : loop_(loop),
      client_(client),
      spec_(std::move(spec)),
      callbacks_(std::move(callbacks)),
      lost_({FaultKind::unreachable,
             fmt::format("Kubernetes has not listed the kind {} yet", spec_.kind.name)}),
      next_(loop),
      proof_(loop),
      silence_(loop),
      expected_(loop) {
  connect();
}

void ListWatch::connect() {
  if (must_discover_) {
    discovery_.emplace(client_, spec_, std::bind_front(&ListWatch::take_resource, this));
  } else if (version_.empty()) {
    list("");
  } else {
    watch();
  }
}

void ListWatch::take_resource(const tl::expected<Resource, ApiError>& resource) {
  if (!resource) {
    retry(resource.error());
    return;
  }
  reader_ = std::make_shared<const ObjectReader>(spec_, *resource);
  must_discover_ = false;
  list("");
}

std::string ListWatch::address(const std::string& parameters) const {
  return reader_->resource().path(spec_.name_space) + '?' + parameters +
         (spec_.selector.empty() ? "" : "&labelSelector=" + percent_encode(spec_.selector));
}

// Without a version, the list is the present state and comes in pages. From a cache it could be old, and
// whole.
void ListWatch::list(const std::string& next) {
  call_ = client_.send({.path = address(fmt::format("limit={}{}", page_size,
                                                    next.empty() ? "" : "&continue=" + percent_encode(next))),
                        .timeout = list_timeout,
                        .size_limit = largest_page},
                       std::bind_front(&ListWatch::take_page, this));
}

void ListWatch::take_page(const ApiReply& reply) {
  Result<Page> page = reply ? reader_->page(*reply) : fail("{}", reply.error().message);
  if (!page) {
    listed_ = {};
    retry(reply ? ApiError{page.error()} : reply.error());
    return;
  }
  std::ranges::move(page->items, std::back_inserter(listed_));
  if (listed_.size() > most_objects) {
    listed_ = std::vector<Revision>();
    retry(too_many_objects());
    return;
  }
  if (!page->next.empty()) {
    list(page->next);
    return;
  }
  store_.replace(std::exchange(listed_, {}));
  version_ = page->version;
  just_listed_ = true;
  watch();
}

void ListWatch::watch() {
  const auto length =
      std::chrono::floor<std::chrono::seconds>(backoff_.between(shortest_watch, longest_watch));
  watch_began_ = loop_.steady_now();
  silence_.start(longest_silence, [this] { watch(); });
  proof_.start(longest_wait_for_head,
               [this] { retry({{"no answer within " + format_duration(longest_wait_for_head)}}); });
  const Duration proven_after = std::exchange(just_listed_, false) ? Duration::zero() : probation;
  call_ = client_.send(
      {.path = address(fmt::format("watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
                                   length.count(), percent_encode(version_))),
       .timeout = length + longest_wait_for_head,
       .on_line = std::bind_front(&ListWatch::take_line, this),
       .on_open = [this, proven_after] { proof_.start(proven_after, [this] { mark_found(); }); }},
      std::bind_front(&ListWatch::take_end, this));
}

void ListWatch::take_line(std::string_view line) {
  if (trim(line).empty()) {
    return;
  }
  auto event = reader_->event(line);
  if (!event) {
    // Mostly the version has expired. Whatever it was, an event may have been missed.
    retry({event.error(), 410});
    return;
  }
  silence_.start(longest_silence, [this] { watch(); });
  version_ = event->revision.version;
  const auto touched = event->is_bookmark ? std::nullopt : store_.put(std::move(event->revision));
  if (store_.entries().size() > most_objects) {
    version_.clear();
    retry(too_many_objects());
  } else if (touched && !lost_) {
    callbacks_.on_object(*this, *touched);
  }
}

void ListWatch::expect_newer(const TargetId& id, const std::string& version) {
  const auto is_behind = [this, id, version] {
    const Store::Entry* entry = store_.find(id);
    return !lost_ && entry != nullptr && entry->version == version;
  };
  if (!expected_.running() && is_behind()) {
    expected_.start(longest_lag, [this, is_behind] {
      if (is_behind()) {
        retry({{"the watch has stopped telling of changes"}});
      }
    });
  }
}

void ListWatch::take_end(const ApiReply& reply) {
  if (!reply) {
    retry(reply.error());
  } else if (loop_.steady_now() - watch_began_ < shortest_sound_watch) {
    retry({{"the API server ended the watch at once"}});
  } else {
    watch();
  }
}

void ListWatch::mark_found() {
  if (!lost_) {
    return;
  }
  if (std::exchange(settled_, true)) {
    callbacks_.on_incident({spec_.kind});
  }
  lost_.reset();
  callbacks_.on_whole(*this);
}

void ListWatch::retry(const ApiError& error) {
  must_discover_ = must_discover_ || error.status == 404;
  if (error.status == 404 || error.status == 410) {
    version_.clear();
  }
  proof_.cancel();
  silence_.cancel();
  expected_.cancel();
  next_.start(backoff_.next(loop_.steady_now(), error.retry_after), [this] { connect(); });
  const Fault fault{kind_of(error),
                    fmt::format("cannot watch the kind {}: {}", spec_.kind.name, error.message)};
  call_.reset();
  const bool is_news = !std::exchange(settled_, true) || !lost_ || lost_->detail != fault.detail;
  callbacks_.on_incident({spec_.kind, fault, is_news});
  if (is_news) {
    lost_ = fault;
    callbacks_.on_whole(*this);
  }
}

}  // namespace trimtab::kube
