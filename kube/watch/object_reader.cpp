#include "kube/watch/object_reader.h"

#include "core/text.h"
#include "kube/watch/bodies.h"
#include "rules/target/annotations.h"

namespace trimtab::kube {
namespace {

/// An annotation can be 256 KiB, and none that is read needs more than this.
constexpr std::size_t longest_annotation = 300;

void read_metadata(const JsonView& metadata, const WatchSpec& spec, Object& object) {
  object.uid = metadata["uid"].text();
  object.created = parse_rfc3339(metadata["creationTimestamp"].text()).value_or(WallTime());
  metadata["labels"].for_each_member([&](std::string_view key, const JsonView& value) {
    if (spec.labels.contains(key)) {
      object.labels.emplace(key, value.text());
    }
  });
  metadata["annotations"].for_each_member([&](std::string_view key, const JsonView& value) {
    if (key.starts_with(rules::annotation_prefix) || spec.annotations.contains(key)) {
      object.annotations.emplace(key, printable(trim(value.text()), longest_annotation));
    }
  });
}

Result<Revision> read_revision(const JsonView& root, const WatchSpec& spec, const Resource& resource) {
  const JsonView metadata = root["metadata"];
  Revision revision{{metadata["namespace"].string(), metadata["name"].string()},
                    metadata["resourceVersion"].string(),
                    metadata["generation"].integer().value_or(0)};
  if (revision.id.name.empty() || revision.version.empty()) {
    return fail("an object in the reply has no name or no version");
  }
  if (!metadata["deletionTimestamp"].exists()) {
    revision.object = read_body(root, spec, resource);
    read_metadata(metadata, spec, *revision.object);
  }
  return revision;
}

}  // namespace

struct ObjectReader::Parser {
  simdjson::dom::parser json;
};

ObjectReader::ObjectReader(WatchSpec spec, Resource resource)
    : spec_(std::move(spec)), resource_(std::move(resource)), parser_(std::make_unique<Parser>()) {}

ObjectReader::~ObjectReader() = default;

Result<Revision> ObjectReader::object(std::string_view body) const {
  return read_revision(JsonView::parse(parser_->json, body), spec_, resource_);
}

Result<Page> ObjectReader::page(std::string_view body) const {
  // Its own, since a parser keeps the memory that its largest document took.
  simdjson::dom::parser parser;
  const JsonView list = JsonView::parse(parser, body);
  Result<Page> page = Page{.version = list["metadata"]["resourceVersion"].string(),
                           .next = list["metadata"]["continue"].string()};
  // Taken for an empty list, it would retire every target.
  if (page->version.empty() || !list["kind"].text().ends_with("List")) {
    return fail("the reply is not a list");
  }
  list["items"].for_each_item([&](const JsonView& item) {
    if (auto revision = read_revision(item, spec_, resource_); !revision) {
      page = forward_error(revision);
    } else if (page) {
      page->items.push_back(std::move(*revision));
    }
  });
  return page;
}

Result<WatchEvent> ObjectReader::event(std::string_view line) const {
  const JsonView event = JsonView::parse(parser_->json, line);
  const JsonView object = event["object"];
  const std::string_view type = event["type"].text();
  if (const std::string_view version = object["metadata"]["resourceVersion"].text();
      type == "BOOKMARK" && !version.empty()) {
    return WatchEvent{true, {.version = std::string(version)}};
  }
  if (type == "ERROR") {
    return fail("HTTP {}: {}", object["code"].integer().value_or(0), printable(object["message"].text()));
  }
  if (type != "ADDED" && type != "MODIFIED" && type != "DELETED") {
    return fail("a line is not a watch event");
  }
  return read_revision(object, spec_, resource_).map([&](Revision revision) {
    if (type == "DELETED") {
      revision.object.reset();
    }
    return WatchEvent{false, std::move(revision)};
  });
}

}  // namespace trimtab::kube
