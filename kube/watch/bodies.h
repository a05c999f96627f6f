#pragma once

#include "kube/json_view.h"
#include "kube/watch/object.h"

namespace trimtab::kube {

/// What each kind's spec and status mean. It gives an object without its metadata.
Object read_body(const JsonView& root, const WatchSpec& spec, const Resource& resource);

}  // namespace trimtab::kube
