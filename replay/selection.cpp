#include "replay/selection.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::replay {

Selection::Selection(std::string_view text) {
  const std::size_t slash = text.find('/');
  wanted_ = slash == std::string_view::npos
                ? TargetId{"", std::string(text)}
                : TargetId{std::string(text.substr(0, slash)), std::string(text.substr(slash + 1))};
}

bool Selection::takes(const TargetId& target) const {
  return (wanted_.name.empty() || wanted_.name == target.name) &&
         (wanted_.name_space.empty() || wanted_.name_space == target.name_space);
}

Result<rules::Rules> Selection::among(const rules::Rules& all) const {
  const auto is_named_one = [&](const auto& rule) {
    return rule->name && takes({rule->name_space, *rule->name});
  };
  const bool with_fleets = wanted_.name.empty() || std::ranges::none_of(all, is_named_one);
  rules::Rules chosen;
  std::ranges::copy_if(all, std::back_inserter(chosen),
                       [&](const auto& rule) { return rule->is_fleet() ? with_fleets : is_named_one(rule); });
  if (all.empty()) {
    return fail("the configuration has no [[target]]");
  }
  if (chosen.empty()) {
    std::vector<std::string> paths;
    std::ranges::transform(all, std::back_inserter(paths),
                           [](const auto& rule) { return TargetId{rule->name_space, *rule->name}.path(); });
    return fail("the configuration has no target {}; it has {}",
                quote(wanted_.name_space.empty() ? wanted_.name : wanted_.path()),
                printable(join(paths, ", ")));
  }
  return chosen;
}

Result<std::vector<rules::Rule>> Selection::as_single_targets(const rules::Rules& all) const {
  return among(all).map([&](const rules::Rules& chosen) {
    std::vector<rules::Rule> singles;
    int fleets = 0;
    for (const auto& rule : chosen) {
      if (!rule->is_fleet()) {
        singles.push_back(*rule);
      } else if (++fleets == 1 || wanted_.name.empty()) {
        rules::Rule& single = singles.emplace_back(*rule);
        single.name = wanted_.name.empty() ? fmt::format("fleet-{}", fleets) : wanted_.name;
        single.name_space = wanted_.name_space.empty() ? single.name_space : wanted_.name_space;
      }
    }
    return singles;
  });
}

}  // namespace trimtab::replay
