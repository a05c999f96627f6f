#include "kube/watch/kind_watch.h"

#include <algorithm>
#include <utility>

namespace trimtab::kube {
namespace {

constexpr std::chrono::seconds longest_lag(5);

}  // namespace

Fault fault_of(const WatchError& error, const rules::Kind& kind) {
  const bool is_refusal = error.status / 100 == 4 && error.status != 429 && error.status != 410;
  const std::string code = error.event_code ? fmt::format("HTTP {}: ", *error.event_code) : "";
  return {is_refusal ? FaultKind::query_error : FaultKind::unreachable,
          fmt::format("cannot watch the kind {}: {}{}", kind.name, code, error.message)};
}

KindWatch::KindWatch(net::EventLoop& loop, Client& client, WatchSpec spec, Callbacks callbacks)
    : spec_(std::move(spec)),
      callbacks_(std::move(callbacks)),
      lost_({FaultKind::unreachable,
             fmt::format("Kubernetes has not listed the kind {} yet", spec_.kind.name)}),
      expected_(loop),
      watch_(loop, client,
             {.locate = std::bind_front(&KindWatch::discover, this, std::ref(client)),
              .listing = listing(),
              .on_event = std::bind_front(&KindWatch::take_event, this),
              .on_watching = [this] { mark_found(); },
              .on_error = std::bind_front(&KindWatch::mark_lost, this)}) {}

void KindWatch::discover(Client& client, const ListWatch::Located& on_done) {
  discovery_.emplace(client, spec_, [this, on_done](const tl::expected<Resource, ApiError>& found) {
    on_done(found.map([this](const Resource& resource) {
      reader_ = std::make_shared<const ObjectReader>(spec_, resource);
      return Collection{resource.path(spec_.name_space), spec_.selector};
    }));
  });
}

ListWatch::Listing KindWatch::listing() {
  return {
      .add =
          [this](const JsonView& object) {
            return reader_->read(object).map([this](Revision&& read) { listed_.push_back(std::move(read)); });
          },
      .commit = [this] { store_.replace(std::exchange(listed_, {})); },
      .discard = [this] { listed_ = std::vector<Revision>(); }};
}

Result<std::size_t> KindWatch::take_event(const WatchEvent& event) {
  return reader_->read(event.object).map([&](Revision&& revision) {
    if (event.type == WatchEvent::Type::deleted) {
      revision.object.reset();
    }
    if (const auto touched = store_.put(std::move(revision)); touched && !lost_) {
      callbacks_.on_object(*this, *touched);
    }
    return store_.entries().size();
  });
}

// A watch of more objects than are wanted does not serve, since the rights to those may go with the rule that
// needed them.
bool KindWatch::adapt_to(const WatchSpec& wanted) {
  if (!spec_.has_same_objects(wanted) || !std::ranges::includes(spec_.annotations, wanted.annotations)) {
    return false;
  }
  if (std::ranges::includes(spec_.labels, wanted.labels)) {
    return true;
  }
  // A list may be half read.
  if (lost_) {
    return false;
  }
  spec_.labels.insert(wanted.labels.begin(), wanted.labels.end());
  reader_ = std::make_shared<const ObjectReader>(spec_, reader_->resource());
  store_.use_labels(spec_.labels);
  return true;
}

void KindWatch::expect_newer(const TargetId& id, const std::string& version) {
  const auto is_behind = [this, id, version] {
    const Store::Entry* entry = store_.find(id);
    return !lost_ && entry != nullptr && entry->version == version;
  };
  if (!expected_.running() && is_behind()) {
    expected_.start(longest_lag, [this, is_behind] {
      if (is_behind()) {
        watch_.retry({{{"the watch has stopped reporting changes"}}});
      }
    });
  }
}

void KindWatch::mark_found() {
  if (!lost_) {
    return;
  }
  is_missing_ = false;
  if (std::exchange(settled_, true)) {
    callbacks_.on_incident({spec_.kind});
  }
  lost_.reset();
  callbacks_.on_whole(*this);
}

void KindWatch::mark_lost(const WatchError& error) {
  expected_.cancel();
  is_missing_ = error.status == 404;
  const Fault fault = fault_of(error, spec_.kind);
  const bool is_news = !std::exchange(settled_, true) || !lost_ || lost_->detail != fault.detail;
  callbacks_.on_incident({spec_.kind, fault, is_news});
  if (is_news) {
    lost_ = fault;
    callbacks_.on_whole(*this);
  }
}

}  // namespace trimtab::kube
