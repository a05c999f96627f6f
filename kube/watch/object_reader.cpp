#include "kube/watch/object_reader.h"

#include "core/text.h"
#include "kube/watch/bodies.h"
#include "rules/target/annotations.h"

namespace trimtab::kube {
namespace {

/// An annotation can be 256 KiB, and none that is read needs more than this.
constexpr std::size_t longest_annotation = 300;

void read_metadata(const JsonView& metadata, const WatchSpec& spec, Revision& revision) {
  Object& object = *revision.object;
  const bool may_be_needed = spec.use == WatchSpec::Use::workloads || spec.use == WatchSpec::Use::groups;
  object.uid = metadata["uid"].text();
  object.created = parse_rfc3339(metadata["creationTimestamp"].text()).value_or(WallTime());
  metadata["labels"].for_each_member([&](std::string_view key, const JsonView& value) {
    if (spec.labels.contains(key)) {
      object.labels.emplace(key, value.text());
    } else if (may_be_needed) {
      revision.spare_labels.append(key).append("=").append(value.text()).append(",");
    }
  });
  metadata["annotations"].for_each_member([&](std::string_view key, const JsonView& value) {
    if (key.starts_with(rules::annotation_prefix) || spec.annotations.contains(key)) {
      object.annotations.emplace(key, printable(trim(value.text()), longest_annotation));
    }
  });
}

}  // namespace

Result<Revision> ObjectReader::read(const JsonView& root) const {
  const JsonView metadata = root["metadata"];
  Revision revision{{metadata["namespace"].string(), metadata["name"].string()},
                    metadata["resourceVersion"].string(),
                    metadata["generation"].integer().value_or(0)};
  if (revision.id.name.empty() || revision.version.empty()) {
    return fail("an object in the reply has no name or no version");
  }
  if (!metadata["deletionTimestamp"].exists()) {
    revision.object = read_body(root, spec_, resource_);
    read_metadata(metadata, spec_, revision);
  }
  return revision;
}

Result<Revision> ObjectReader::object(std::string_view body) const {
  simdjson::dom::parser parser;
  return read(JsonView::parse(parser, body));
}

}  // namespace trimtab::kube
