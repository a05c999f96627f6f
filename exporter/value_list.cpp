#include "exporter/value_list.h"

#include <algorithm>
#include <cmath>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "exporter/discovery.h"

namespace trimtab::exporter {

std::string quantity(double value) {
  if (value == std::floor(value)) {
    return std::to_string(std::llround(value));
  }
  return fmt::format("{}m", std::max(std::llround(value * 1000), 1LL));
}

net::Response value_list(std::string_view metric, std::span<const ValueItem> items) {
  namespace json = boost::json;
  json::array list;
  for (const ValueItem& item : items) {
    json::object labels;
    for (const auto& [key, value] : item.labels) {
      labels[key] = value;
    }
    list.emplace_back(json::object{{"metricName", metric},
                                   {"metricLabels", std::move(labels)},
                                   {"timestamp", format_rfc3339(item.time)},
                                   {"value", item.value}});
  }
  return net::json_response(
      200, json::serialize(json::object{{"kind", "ExternalMetricValueList"},
                                        {"apiVersion", fmt::format("{}/{}", api_group, api_version)},
                                        {"metadata", json::object()},
                                        {"items", std::move(list)}}));
}

}  // namespace trimtab::exporter
