#include "render/table.h"

#include <algorithm>

#include "core/text.h"
#include "render/words.h"

namespace trimtab::render {

std::string table(const rules::Snapshot& snapshot) {
  constexpr std::string_view heading = "TARGET";
  std::size_t width = heading.size();
  for (const auto& decision : snapshot.decisions) {
    width = std::max(width, decision->target.path().size());
  }
  std::string text;
  const auto add_row = [&](std::string_view target, std::string_view current, std::string_view desired,
                           std::string_view state, std::string_view why) {
    text += fmt::format("{:<{}}  {:>7}  {:>7}  {:<10}  {}\n", target, width, current, desired, state, why);
  };
  add_row(heading, "CURRENT", "DESIRED", "BREAKER", "WHY");
  for (const auto& decision : snapshot.decisions) {
    const auto& counts = decision->counts;
    add_row(printable(decision->target.path(), width), counts ? std::to_string(counts->current) : "-",
            counts ? std::to_string(counts->desired) : "-", name(decision->breaker), sentence(*decision));
  }
  return text;
}

}  // namespace trimtab::render
