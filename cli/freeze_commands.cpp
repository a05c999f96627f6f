#include <algorithm>

#include "cli/cluster_access.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "core/io/clock.h"
#include "core/labels.h"
#include "core/text.h"
#include "kube/freeze/freeze_lease.h"

namespace trimtab::cli {
namespace {

using Leases = std::vector<kube::FreezeLease>;

constexpr std::chrono::days longest_freeze(30);

Result<Leases> find_all_leases(ClusterAccess& cluster) {
  const kube::ApiReply reply = cluster.send(kube::list_freeze_leases());
  if (!reply) {
    return fail("cannot look for the Lease {}: {}{}", kube::freeze_lease_name, reply.error().message,
                reply.error().status == 403
                    ? ". With --lease-namespace, the rights in that one namespace are enough"
                    : "");
  }
  Leases leases = kube::read_freeze_leases(*reply);
  if (leases.empty()) {
    return fail(
        "there is no Lease {}, so no Trimtab in this cluster follows freezes. See `kubernetes.freeze`",
        kube::freeze_lease_name);
  }
  return leases;
}

Result<Leases> find_lease(ClusterAccess& cluster, const std::string& name_space, bool is_daemons_home) {
  kube::ApiReply reply = cluster.send(kube::get_freeze_lease(name_space));
  if (!reply && reply.error().status == 404 && is_daemons_home) {
    complain(fmt::format(
        "no Trimtab has followed freezes in the namespace {} so far; see `kubernetes.freeze`", name_space));
    reply = cluster.send(kube::create_freeze_lease(name_space));
  }
  if (!reply) {
    return fail("the Lease {}/{}: {}", name_space, kube::freeze_lease_name, reply.error().message);
  }
  return kube::read_freeze_leases(*reply);
}

/// Without an end, it thaws. Either way it clears away the freezes that are over.
kube::FreezeEdits edits_of(const kube::FreezeLease& lease, const std::string& frozen,
                           std::optional<WallTime> end, WallTime now) {
  kube::FreezeEdits edits;
  for (const auto& [name_space, until] : lease.freezes.ends) {
    if (until <= now || (!end && frozen.empty())) {
      edits[name_space] = std::nullopt;
    }
  }
  edits[frozen] = end;
  return edits;
}

void show_freezes(const kube::FreezeLease& lease) {
  const std::string place = printable(fmt::format("{}/{}", lease.name_space, kube::freeze_lease_name));
  if (lease.freezes.ends.empty()) {
    print(place + ": nothing is frozen\n");
  }
  for (const auto& [name_space, until] : lease.freezes.ends) {
    print(fmt::format("{}: nothing scales down{} until {}\n", place,
                      name_space.empty() ? "" : " in " + printable(name_space), format_rfc3339(until)));
  }
}

bool edit_all(ClusterAccess& cluster, const Leases& leases, const std::string& frozen,
              std::optional<Duration> length) {
  const WallTime now = read_clocks().wall;
  const auto end =
      length ? std::optional<WallTime>(std::chrono::ceil<std::chrono::seconds>(now + *length)) : std::nullopt;
  bool is_done = true;
  for (const kube::FreezeLease& lease : leases) {
    if (const kube::ApiReply reply =
            cluster.send(kube::edit_freeze_lease(lease.name_space, edits_of(lease, frozen, end, now)))) {
      std::ranges::for_each(kube::read_freeze_leases(*reply), show_freezes);
    } else {
      complain(fmt::format("cannot change the Lease {}/{}: {}", lease.name_space, kube::freeze_lease_name,
                           reply.error().message));
      is_done = false;
    }
  }
  return is_done;
}

Exit set_freeze(const FreezeFlags& flags, std::optional<Duration> length) {
  for (const std::string& name_space : {flags.name_space, flags.lease_namespace}) {
    if (!name_space.empty() && !is_dns_label(name_space)) {
      complain(quote(name_space) + " is not a valid Kubernetes namespace");
      return Exit::usage;
    }
  }
  const auto settings = flags.config.empty() ? config::Settings() : load_or_complain({flags.config});
  if (!settings) {
    return Exit::failure;
  }
  const bool has_daemons_login = flags.kubeconfig.empty() && settings->kubernetes.kubeconfig;
  ClusterAccess cluster(has_daemons_login ? settings->kubernetes : cluster_named(flags.kubeconfig));
  std::string home = flags.lease_namespace;
  home = home.empty() ? settings->lease.name_space.value_or(has_daemons_login ? cluster.own_namespace() : "")
                      : home;
  const Result<Leases> leases =
      home.empty() ? find_all_leases(cluster) : find_lease(cluster, home, flags.lease_namespace.empty());
  if (!leases) {
    complain(leases.error().message);
  }
  return leases && edit_all(cluster, *leases, flags.name_space, length) ? Exit::success : Exit::failure;
}

}  // namespace

Exit freeze(const FreezeFlags& flags, std::string_view length) {
  const Result<Duration> span = parse_duration(length);
  if (!span || *span <= Duration::zero() || *span > longest_freeze) {
    complain("--for: " + (span ? "a freeze lasts more than 0s, and at most " + format_duration(longest_freeze)
                               : span.error().message));
    return Exit::usage;
  }
  return set_freeze(flags, *span);
}

Exit thaw(const FreezeFlags& flags) {
  return set_freeze(flags, std::nullopt);
}

}  // namespace trimtab::cli
