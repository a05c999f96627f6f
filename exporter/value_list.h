#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/labels.h"
#include "core/time.h"
#include "net/http_message.h"

namespace trimtab::exporter {

struct ValueItem {
  Labels labels;
  WallTime time;
  /// As a Kubernetes quantity.
  std::string value;
};

/// An `ExternalMetricValueList`.
net::Response value_list(std::string_view metric, std::span<const ValueItem> items);

}  // namespace trimtab::exporter
