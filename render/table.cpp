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

}  // namespace

std::string table(const rules::Snapshot& snapshot) {
  std::string text = listing("TARGET", snapshot.decisions) +
                     (snapshot.pools.empty() ? "" : '\n' + listing("POOL", snapshot.pools)) +
                     (snapshot.unknown_fleets.empty() ? "" : "\n");
  for (const rules::UnknownFleet& fleet : snapshot.unknown_fleets) {
    text += fmt::format("Warning: {}.\n", unknown_fleet_line(fleet));
  }
  return text;
}

}  // namespace trimtab::render
