#include "replay/selection.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/text.h"
#include "rules/policy/dependencies.h"

namespace trimtab::replay {
namespace {

/// Its own, and then its variants'. A fleet has none.
std::vector<TargetId> names_of(const rules::Rule& rule) {
  std::vector<TargetId> names;
  if (const TargetId* name = rule.name()) {
    names.push_back(*name);
  }
  if (const auto* pool = rule.as<rules::Pool>()) {
    std::ranges::transform(pool->variants, std::back_inserter(names), &rules::Variant::target);
  }
  return names;
}

bool share_a_budget(const rules::Rule& one, const rules::Rule& other) {
  return std::ranges::any_of(parts_of(one), [&](const rules::RulePart& own) {
    return own.policy.budget && std::ranges::any_of(parts_of(other), [&](const rules::RulePart& part) {
             return part.policy.budget && part.policy.budget->budget.name == own.policy.budget->budget.name;
           });
  });
}

bool has_budget(const rules::Rule& rule) {
  return share_a_budget(rule, rule);
}

rules::Rules with_all_needed(const rules::Rules& all, std::vector<std::size_t> wanted) {
  const rules::Dependencies dependencies(all);
  std::set<std::size_t> nodes;
  while (!wanted.empty()) {
    const std::size_t node = wanted.back();
    wanted.pop_back();
    if (!nodes.insert(node).second) {
      continue;
    }
    std::ranges::copy(dependencies.prerequisites(node), std::back_inserter(wanted));
    for (std::size_t other = 0; node < all.size() && has_budget(all[node]) && other < all.size(); ++other) {
      if (!nodes.contains(other) && share_a_budget(all[node], all[other])) {
        wanted.push_back(other);
      }
    }
  }
  nodes.erase(dependencies.all_fleets());
  rules::Rules chosen;
  std::ranges::transform(nodes, std::back_inserter(chosen), [&](std::size_t index) { return all[index]; });
  return chosen;
}

/// What the `at_least` of the first rule that needs a fleet is of.
std::optional<TargetId> followed_in_a_fleet(const rules::Rules& all) {
  const rules::Dependencies dependencies(all);
  const std::vector<std::size_t>& followers = dependencies.dependants(dependencies.all_fleets());
  if (followers.empty()) {
    return std::nullopt;
  }
  const rules::Rule& follower = all[followers.front()];
  return follower.policy()->at_least->source_for(
      follower.name() != nullptr ? *follower.name() : TargetId{follower.as<rules::Fleet>()->name_space});
}

/// `name`, or one like it that none of the rules has.
std::string free_name(std::string name, const rules::Rules& rules) {
  const auto has_it = [&](const rules::Rule& rule) {
    return std::ranges::count(names_of(rule), name, &TargetId::name) > 0;
  };
  while (std::ranges::any_of(rules, has_it)) {
    name += "-member";
  }
  return name;
}

}  // namespace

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

bool Selection::takes(const rules::Decision& decision) const {
  const rules::PoolShares* own = decision.as_pool();
  return takes(decision.target) || (decision.pool() != nullptr && takes(decision.pool()->target)) ||
         (own != nullptr && std::ranges::any_of(own->pool->variants, [&](const rules::Variant& variant) {
            return takes(variant.target);
          }));
}

bool Selection::names(const rules::Rule& rule) const {
  return std::ranges::any_of(names_of(rule), [&](const TargetId& name) { return takes(name); });
}

Result<rules::Rules> Selection::among(rules::Rules all) const {
  std::erase_if(all, [](const rules::Rule& rule) { return rule.as<rules::Record>() != nullptr; });
  if (all.empty()) {
    return fail("the configuration has no [[target]]");
  }
  const bool with_fleets =
      wanted_.name.empty() || std::ranges::none_of(all, [&](const rules::Rule& rule) { return names(rule); });
  std::vector<std::size_t> chosen;
  std::vector<std::string> paths;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (all[index].as<rules::Fleet>() != nullptr ? with_fleets : names(all[index])) {
      chosen.push_back(index);
    }
    std::ranges::transform(names_of(all[index]), std::back_inserter(paths), &TargetId::path);
  }
  if (chosen.empty()) {
    return fail("the configuration has no target {}; it has {}",
                quote(wanted_.name_space.empty() ? wanted_.name : wanted_.path()),
                printable(join(paths, ", ")));
  }
  return with_all_needed(all, std::move(chosen));
}

Result<rules::Rules> Selection::as_single_targets(const rules::Rules& all) const {
  return among(all).map([&](const rules::Rules& chosen) {
    const bool wants_fleet =
        std::ranges::none_of(chosen, [&](const rules::Rule& rule) { return names(rule); });
    // A fleet that is there for another's `at_least` stands for what that is of.
    const TargetId id = wants_fleet ? wanted_ : followed_in_a_fleet(chosen).value_or(TargetId());
    rules::Rules singles;
    int fleets = 0;
    for (const rules::Rule& rule : chosen) {
      const auto* fleet = rule.as<rules::Fleet>();
      if (fleet == nullptr) {
        singles.push_back(rule);
      } else if (++fleets == 1 || wanted_.name.empty()) {
        TargetId own{id.name_space.empty() ? fleet->name_space : id.name_space, id.name};
        if (id.name.empty() || fleets > 1) {
          own.name = free_name(fmt::format("fleet-{}", fleets), chosen);
        }
        singles.push_back(
            rules::make_rule(rules::NamedTarget{std::move(own), fleet->policy}, rule.origin, rule.position));
      }
    }
    return singles;
  });
}

}  // namespace trimtab::replay
