#include "config/import/draft.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace trimtab::config {

Draft& Draft::set(std::string_view name, Content value) {
  const auto found = std::ranges::find(parts, name, &Draft::key);
  Draft& part = found != parts.end() ? *found : parts.emplace_back(Draft{std::string(name)});
  part.content = std::move(value);
  return part;
}

Draft& Draft::table(std::string_view name) {
  return set(name, Table());
}

Draft& Draft::list(std::string_view name) {
  return set(name, List());
}

const Draft* Draft::find(std::string_view name) const {
  const auto found = std::ranges::find(parts, name, &Draft::key);
  return found != parts.end() ? &*found : nullptr;
}

Draft& Draft::note(std::string text) {
  notes.push_back(std::move(text));
  return *this;
}

std::vector<std::string> Draft::all_notes() const {
  std::vector<std::string> all = notes;
  for (const Draft& part : parts) {
    std::ranges::move(part.all_notes(), std::back_inserter(all));
  }
  return all;
}

}  // namespace trimtab::config
