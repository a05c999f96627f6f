#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"
#include "kube/watch/object.h"

namespace trimtab::kube {

struct Page {
  std::vector<Revision> items;
  std::string version;
  /// Empty on the last.
  std::string next;
};

struct WatchEvent {
  /// Only its version is set.
  bool is_bookmark = false;
  Revision revision;
};

/// Reads the API server's JSON for one kind.
class ObjectReader {
 public:
  ObjectReader(WatchSpec spec, Resource resource);
  ~ObjectReader();

  const WatchSpec& spec() const { return spec_; }
  const Resource& resource() const { return resource_; }

  Result<Revision> object(std::string_view body) const;
  Result<Page> page(std::string_view body) const;
  /// Fails for an `ERROR` event too.
  Result<WatchEvent> event(std::string_view line) const;

 private:
  struct Parser;

  WatchSpec spec_;
  Resource resource_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace trimtab::kube
