#pragma once

#include "kube/node.h"
#include "kube/object.h"

namespace trimtab::kube {

/// What each kind's spec and status mean. It gives an object without its metadata.
Object read_body(const Node& root, const Interest& interest, const Resource& resource);

}  // namespace trimtab::kube
