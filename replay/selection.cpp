#include "replay/selection.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "rules/policy/policy.h"

namespace trimtab::replay {
namespace {

/// With the pools that they are part of, and all that those and they depend on.
rules::Rules with_all_needed(const rules::Policy& policy, std::vector<std::size_t> wanted) {
  const auto prerequisites = policy.prerequisites();
  std::set<std::size_t> jobs;
  while (!wanted.empty()) {
    const std::size_t job = wanted.back();
    wanted.pop_back();
    if (jobs.insert(job).second) {
      wanted.push_back(policy.decider_of(job));
      std::ranges::copy(prerequisites[job], std::back_inserter(wanted));
    }
  }
  rules::Rules chosen;
  std::ranges::transform(jobs, std::back_inserter(chosen),
                         [&](std::size_t job) { return policy.rules[job]; });
  return chosen;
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
  const auto& pool = decision.rule->pool;
  return takes(decision.target) || (decision.pool && takes(decision.pool->target)) ||
         (pool && std::ranges::any_of(pool->variants,
                                      [&](const rules::Variant& variant) { return takes(variant.target); }));
}

bool Selection::names(const rules::Rule& rule) const {
  return rule.name && takes(rule.id());
}

Result<rules::Rules> Selection::among(const rules::Rules& all) const {
  const bool with_fleets =
      wanted_.name.empty() || std::ranges::none_of(all, [&](const auto& rule) { return names(*rule); });
  std::vector<std::size_t> chosen;
  for (std::size_t job = 0; job < all.size(); ++job) {
    if (all[job]->is_fleet() ? with_fleets : names(*all[job])) {
      chosen.push_back(job);
    }
  }
  if (all.empty()) {
    return fail("the configuration has no [[target]]");
  }
  if (chosen.empty()) {
    std::vector<std::string> paths;
    std::ranges::transform(all, std::back_inserter(paths),
                           [](const auto& rule) { return rule->id().path(); });
    return fail("the configuration has no target {}; it has {}",
                quote(wanted_.name_space.empty() ? wanted_.name : wanted_.path()),
                printable(join(paths, ", ")));
  }
  return with_all_needed({all}, std::move(chosen));
}

Result<std::vector<rules::Rule>> Selection::as_single_targets(const rules::Rules& all) const {
  return among(all).map([&](const rules::Rules& chosen) {
    std::vector<rules::Rule> singles;
    const auto sources = rules::Policy{chosen}.sources();
    const bool wants_fleet = std::ranges::none_of(chosen, [&](const auto& rule) { return names(*rule); });
    // A fleet that is there for another's `at_least` stands for what that is of.
    const auto follower = std::ranges::find_if(chosen, [&](const auto& rule) {
      return std::ranges::any_of(sources[static_cast<std::size_t>(&rule - chosen.data())],
                                 [&](std::size_t job) { return chosen[job]->is_fleet(); });
    });
    const TargetId id = follower != chosen.end() && !wants_fleet
                            ? (*follower)->at_least->source_for((*follower)->id())
                            : wanted_;
    int fleets = 0;
    for (const auto& rule : chosen) {
      if (!rule->is_fleet()) {
        singles.push_back(*rule);
      } else if (++fleets == 1 || wanted_.name.empty()) {
        rules::Rule& single = singles.emplace_back(*rule);
        single.name = id.name.empty() || fleets > 1 ? fmt::format("fleet-{}", fleets) : id.name;
        single.name_space = id.name_space.empty() ? single.name_space : id.name_space;
      }
    }
    return singles;
  });
}

}  // namespace trimtab::replay
