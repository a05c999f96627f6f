#include "kube/watch/watch_format.h"

#include "core/text.h"
#include "kube/json_view.h"

namespace trimtab::kube {

Result<Page> read_page(std::string_view body, const std::function<Result<void>(const JsonView&)>& take_item) {
  // Its own, since a parser keeps the memory that its largest document took.
  simdjson::dom::parser parser;
  const JsonView list = JsonView::parse(parser, body);
  Page page{.version = list["metadata"]["resourceVersion"].string(),
            .next = list["metadata"]["continue"].string()};
  // Taken for an empty list, it would retire every target.
  if (page.version.empty() || !list["kind"].text().ends_with("List")) {
    return fail("the reply is not a list");
  }
  Result<void> taken;
  list["items"].for_each_item([&](const JsonView& item) {
    taken = taken.and_then([&] { return take_item(item); });
    ++page.size;
  });
  return taken.map([&] { return std::move(page); });
}

struct EventParser::State {
  simdjson::dom::parser parser;
  JsonView object{simdjson::NO_SUCH_FIELD};
};

EventParser::EventParser() : state_(std::make_unique<State>()) {}

EventParser::~EventParser() = default;

tl::expected<WatchEvent, EventError> EventParser::parse(std::string_view line) {
  using Type = WatchEvent::Type;
  const JsonView event = JsonView::parse(state_->parser, line);
  const JsonView& object = state_->object = event["object"];
  const std::string_view type = event["type"].text();
  const std::string_view version = object["metadata"]["resourceVersion"].text();
  if (type == "ADDED" || type == "MODIFIED") {
    return WatchEvent{Type::added_or_modified, version, object};
  }
  if (type == "DELETED") {
    return WatchEvent{Type::deleted, version, object};
  }
  if (type == "BOOKMARK" && !version.empty()) {
    return WatchEvent{Type::bookmark, version, object};
  }
  if (type == "ERROR") {
    return tl::unexpected(
        EventError{{printable(object["message"].text())}, object["code"].integer().value_or(0)});
  }
  return tl::unexpected(EventError{{"a line is not a watch event"}});
}

}  // namespace trimtab::kube
