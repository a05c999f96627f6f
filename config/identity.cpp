#include "config/identity.h"

#include <array>

#include "core/text.h"

namespace trimtab::config {
namespace {

struct KnownKind {
  std::string_view kind;
  std::string_view group;
  std::string_view version;
};

constexpr std::array<KnownKind, 5> known_kinds{{{"Deployment", "apps", "v1"},
                                                {"StatefulSet", "apps", "v1"},
                                                {"ReplicaSet", "apps", "v1"},
                                                {"LeaderWorkerSet", "leaderworkerset.x-k8s.io", "v1"},
                                                {"Rollout", "argoproj.io", "v1alpha1"}}};

}  // namespace

Result<std::string> parse_name(std::string_view text) {
  if (text.size() > longest_name || text.find('/') != std::string_view::npos || printable(text) != text) {
    return fail("a name has at most {} bytes, no slash and no control character", longest_name);
  }
  return std::string(text);
}

Result<rules::Workload> parse_workload(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2 || !is_dns_subdomain(parts[1])) {
    return fail(R"({} is not of the form "Deployment/checkout" or "Kind.group/name")", quote(text));
  }
  const std::size_t dot = parts[0].find('.');
  const std::string_view kind = parts[0].substr(0, dot);
  const std::string_view group = dot == std::string_view::npos ? "" : parts[0].substr(dot + 1);
  for (const KnownKind& known : known_kinds) {
    if (lower_case(kind) == lower_case(known.kind) && (group.empty() || group == known.group)) {
      return rules::Workload{fmt::format("{}/{}", known.group, known.version), std::string(known.kind),
                             std::string(parts[1])};
    }
  }
  if (!is_dns_label(lower_case(kind)) || !is_dns_subdomain(group)) {
    return fail(R"(the kind {} needs its API group, as in "Kind.example.com/name")", quote(kind));
  }
  // An HPA finds a kind by its group, whatever the version says.
  return rules::Workload{fmt::format("{}/v1", group), std::string(kind), std::string(parts[1])};
}

}  // namespace trimtab::config
