#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace trimtab {

using Labels = std::map<std::string, std::string, std::less<>>;

/// A label name that every version of Prometheus accepts from an exporter.
bool is_prometheus_label_name(std::string_view name);
bool is_kubernetes_label_key(std::string_view key);
bool is_kubernetes_label_value(std::string_view value);
/// What Kubernetes asks of a namespace's name.
bool is_dns_label(std::string_view name);
/// What Kubernetes asks of most objects' names.
bool is_dns_subdomain(std::string_view name);

}  // namespace trimtab
