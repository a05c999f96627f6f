#include "render/table.h"

#include "render/columns.h"
#include "render/words.h"

namespace trimtab::render {

std::string table(const rules::Snapshot& snapshot) {
  std::vector<Row> rows{{"TARGET", "CURRENT", "DESIRED", "BREAKER", "WHY"}};
  for (const auto& decision : snapshot.decisions) {
    const auto& counts = decision->counts;
    rows.push_back({decision->target.path(), counts ? std::to_string(counts->current) : "-",
                    counts ? std::to_string(counts->desired) : "-", std::string(name(decision->breaker)),
                    sentence(*decision)});
  }
  return columns(std::move(rows));
}

}  // namespace trimtab::render
