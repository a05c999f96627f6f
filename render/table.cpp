#include "render/table.h"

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
  return listing("TARGET", snapshot.decisions) +
         (snapshot.pools.empty() ? "" : '\n' + listing("POOL", snapshot.pools));
}

}  // namespace trimtab::render
