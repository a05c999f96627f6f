#include "render/notices.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"
#include "render/words.h"

namespace trimtab::render {
namespace {

constexpr std::size_t longest_notice = 2000;

/// A problem quotes the value that is wrong, and that may be a password in the wrong place.
std::string without_values(std::string problem) {
  if (problem.find("` must be ") != std::string::npos) {
    problem.resize(std::min(problem.find(", not "), problem.size()));
  }
  if (const std::size_t first = problem.find('"'); first != std::string::npos) {
    const std::size_t last = problem.rfind('"');
    problem.replace(first, last > first ? last - first + 1 : std::string::npos, R"("...")");
  }
  return problem;
}

Notice reload_notice(const std::vector<std::string>& problems) {
  const std::string more = problems.size() > 1 ? count_of(problems.size() - 1, "more problem") : "";
  return {Notice::Kind::reload_failed,
          fmt::format("The configuration was refused, so the last good one is still in use: {}.{}",
                      without_values(problems.front()), more.empty() ? "" : " The log has " + more + '.')};
}

Notice source_notice(const SourceState& source) {
  if (source.fault->kind == FaultKind::skipped) {
    return {Notice::Kind::source_overloaded,
            fmt::format("The source `{}` is overloaded, so some queries of the last cycle were skipped.",
                        source.key)};
  }
  return {Notice::Kind::source_down,
          fmt::format("Every query to the source `{}` failed in the last cycle ({}).", source.key,
                      describe(*source.fault))};
}

void add_lease_notice(std::vector<Notice>& all, const rules::Leadership& leadership) {
  if (leadership.role == rules::Leadership::Role::standby) {
    all.push_back({Notice::Kind::standby,
                   fmt::format("This instance is a standby. {} holds the Lease, and does the writing.",
                               leadership.detail)});
  } else if (leadership.role == rules::Leadership::Role::unknown && !leadership.is_awaited) {
    all.push_back({Notice::Kind::no_lease,
                   fmt::format("This instance writes nothing, because it cannot get the Lease ({}).",
                               leadership.detail)});
  }
}

void add_freeze_notices(std::vector<Notice>& all, const rules::Freezes& freezes, WallTime now) {
  for (const auto& [name_space, until] : freezes.ends) {
    if (until > now) {
      all.push_back({Notice::Kind::freeze,
                     fmt::format("A freeze blocks scale-downs in {} until {}.",
                                 name_space.empty() ? "all namespaces" : "the namespace " + name_space,
                                 format_rfc3339(until))});
    }
  }
}

}  // namespace

std::vector<Notice> notices(const DaemonState& daemon, const rules::Snapshot& snapshot) {
  std::vector<Notice> all;
  if (daemon.has_stalled) {
    all.push_back({Notice::Kind::stalled, "The loop has stalled, and these decisions are old."});
  } else if (!daemon.is_ready) {
    all.push_back({Notice::Kind::starting, "The first cycle has not ended."});
  }
  if (!daemon.reload_problems.empty()) {
    all.push_back(reload_notice(daemon.reload_problems));
  }
  for (const auto& [name, source] : daemon.sources) {
    if (source.fault) {
      all.push_back(source_notice(source));
    }
  }
  for (const rules::UnknownFleet& fleet : snapshot.unknown_fleets) {
    all.push_back({Notice::Kind::fleet_unknown, as_sentence(unknown_fleet_line(fleet))});
  }
  if (daemon.leadership) {
    add_lease_notice(all, *daemon.leadership);
  }
  add_freeze_notices(all, daemon.freezes, daemon.time);
  for (Notice& notice : all) {
    notice.message = printable(notice.message, longest_notice);
  }
  std::ranges::stable_sort(all, {}, &Notice::kind);
  return all;
}

std::string notices_text(const std::vector<Notice>& notices) {
  std::string text;
  for (const Notice& notice : notices) {
    text += fmt::format("{}: {}\n", notice.is_warning() ? "Warning" : "Note", notice.message);
  }
  return text;
}

}  // namespace trimtab::render
