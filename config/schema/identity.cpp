#include "config/schema/identity.h"

#include "core/text.h"
#include "kube/kinds.h"

namespace trimtab::config {

Result<std::string> parse_name(std::string_view text) {
  if (text.size() > longest_name || text.find('/') != std::string_view::npos || printable(text) != text) {
    return fail("a name has at most {} bytes, no slash and no control character", longest_name);
  }
  return std::string(text);
}

Result<rules::Workload> parse_kind(std::string_view text) {
  const std::size_t dot = text.find('.');
  const std::string_view kind = text.substr(0, dot);
  const std::string_view group = dot == std::string_view::npos ? "" : text.substr(dot + 1);
  for (const kube::KnownKind& known : kube::known_kinds) {
    if (lower_case(kind) == lower_case(known.name) && (group.empty() || group == known.group)) {
      return rules::Workload{{std::string(known.group), std::string(known.name)}, std::string(known.version)};
    }
  }
  if (lower_case(kind) == "rolebasedgroup") {
    return fail(
        "a role of a RoleBasedGroup is scaled through its RoleBasedGroupScalingAdapter, whose name is "
        "GROUP-ROLE");
  }
  if (!is_dns_label(lower_case(kind)) || !is_dns_subdomain(group)) {
    return fail(R"(the kind {} needs its API group, as in "Kind.example.com")", quote(kind));
  }
  // An HPA finds a kind by its group, whatever the version says.
  return rules::Workload{{std::string(group), std::string(kind)}, "v1"};
}

Result<rules::Workload> parse_workload(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2 || !is_dns_subdomain(parts[1])) {
    return fail(R"({} is not of the form "Deployment/checkout" or "Kind.group/name")", quote(text));
  }
  return parse_kind(parts[0]).map([&](rules::Workload workload) {
    workload.name = parts[1];
    return workload;
  });
}

}  // namespace trimtab::config
