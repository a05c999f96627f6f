#include "render/table.h"

#include <fmt/core.h>

#include "render/columns.h"
#include "render/words.h"

namespace trimtab::render {
namespace {

std::string listing(std::string title, const std::vector<rules::Snapshot::Entry>& decisions) {
  std::vector<Row> rows{{std::move(title), "CURRENT", "DESIRED", "BREAKER", "WHY"}};
  for (const auto& decision : decisions) {
    const auto& counts = decision->counts;
    rows.push_back({decision->target.path(), counts ? amount(*decision, counts->current) : "-",
                    counts ? amount(*decision, counts->desired) : "-", std::string(name(decision->breaker)),
                    sentence(*decision)});
  }
  return columns(std::move(rows));
}

std::string shadows(const rules::Snapshot& snapshot) {
  std::vector<Row> rows{shadow_heading()};
  for (const auto& decision : snapshot.decisions) {
    if (decision->shadow) {
      rows.push_back(shadow_row(*decision));
    }
  }
  return rows.size() > 1 ? '\n' + columns(std::move(rows)) : "";
}

}  // namespace

Row shadow_heading() {
  return {"SHADOW",  "FOR",         "HIGHER", "LOWER", "REPLICA-HOURS", "REAL REPLICA-HOURS",
          "CHANGES", "REAL CHANGES"};
}

Row shadow_row(const rules::Decision& decision) {
  const rules::ShadowTally& tally = *decision.shadow;
  const auto lead = [&](const rules::ShadowTally::Side& side) {
    return side.most_above == 0 ? "never"
                                : fmt::format("{:.0f}% of the time, by up to {}",
                                              100 * to_seconds(side.higher_for) /
                                                  to_seconds(std::max(tally.length, Duration(1))),
                                              side.most_above);
  };
  return {decision.target.path(),
          format_duration(std::chrono::floor<std::chrono::seconds>(tally.length)),
          lead(tally.own),
          lead(tally.real),
          fmt::format("{:.2f}", tally.own.replica_seconds / 3600),
          fmt::format("{:.2f}", tally.real.replica_seconds / 3600),
          std::to_string(tally.own.changes),
          std::to_string(tally.real.changes)};
}

std::string table(const rules::Snapshot& snapshot) {
  return listing("TARGET", snapshot.decisions) +
         (snapshot.pools.empty() ? "" : '\n' + listing("POOL", snapshot.pools)) + shadows(snapshot);
}

}  // namespace trimtab::render
