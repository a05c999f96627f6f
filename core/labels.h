#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace trimtab {

using Labels = std::map<std::string, std::string, std::less<>>;

/// Labels in one text, which is cheaper to make and compare. Such texts sort as their labels do.
std::string pack_labels(const Labels& labels);
/// The same one label at a time, in the order of their names. Both texts are UTF-8.
void pack_label(std::string& packed, std::string_view name, std::string_view value);
Labels unpack_labels(std::string_view packed);

/// A label name that every version of Prometheus accepts from an exporter.
bool is_prometheus_label_name(std::string_view name);
bool is_kubernetes_label_key(std::string_view key);
bool is_kubernetes_label_value(std::string_view value);
/// What Kubernetes asks of a namespace's name.
bool is_dns_label(std::string_view name);
/// What Kubernetes asks of most objects' names.
bool is_dns_subdomain(std::string_view name);

}  // namespace trimtab
