#pragma once

#include <string_view>
#include <utility>

#include "core/result.h"
#include "kube/watch/object.h"

namespace trimtab::kube {

class JsonView;

/// Reads the API server's JSON for one kind.
class ObjectReader {
 public:
  ObjectReader(WatchSpec spec, Resource resource) : spec_(std::move(spec)), resource_(std::move(resource)) {}

  const WatchSpec& spec() const { return spec_; }
  const Resource& resource() const { return resource_; }

  Result<Revision> read(const JsonView& root) const;
  Result<Revision> object(std::string_view body) const;

 private:
  WatchSpec spec_;
  Resource resource_;
};

}  // namespace trimtab::kube
