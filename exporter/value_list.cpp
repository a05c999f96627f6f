#include "exporter/value_list.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "exporter/discovery.h"

namespace trimtab::exporter {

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
