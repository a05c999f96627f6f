#include "config/schema/budget.h"

#include <algorithm>
#include <cmath>

#include "config/schema/identity.h"
#include "core/text.h"
#include "rules/pool/mix.h"

namespace trimtab::config {
namespace {

constexpr double most_accelerators = 100'000;

std::optional<rules::Accelerators> read_accelerators(Section& section, std::string_view key, double least) {
  const std::optional<double> amount = section.number(key);
  if (!amount) {
    return std::nullopt;
  }
  const double whole = std::round(*amount * rules::one_accelerator);
  if (*amount < least || *amount > most_accelerators ||
      std::abs((*amount * rules::one_accelerator) - whole) > 1e-6) {
    section.report(key,
                   fmt::format("`{}` must be from {} to 100,000, with at most three decimals", key, least));
    return std::nullopt;
  }
  return static_cast<rules::Accelerators>(whole);
}

/// The counts with which a pool has its own minimum on the least of the budget.
rules::Mix least_mix(const rules::Pool& pool, const rules::Budget& budget) {
  std::vector<rules::Offer> offers;
  for (const auto& [target, policy, cost, size, startup] : pool.variants) {
    const bool is_member = policy.budget && policy.budget->budget.name == budget.name;
    offers.push_back({size.parts, is_member ? rules::in_accelerators(policy.budget->each) : 0,
                      policy.bounds.base.min, std::max(policy.bounds.base.min, policy.bounds.base.max)});
  }
  return rules::cheapest_mix(pool.policy.bounds.base.min, offers);
}

std::vector<std::pair<TargetId, rules::Accelerators>> minimums_in(const rules::Budget& budget,
                                                                  const rules::Rules& all) {
  std::vector<std::pair<TargetId, rules::Accelerators>> minimums;
  for (const rules::Rule& rule : all) {
    const std::vector<rules::RulePart> parts = parts_of(rule);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const auto& [target, policy] = parts[index];
      if (target == nullptr || !policy.budget || policy.budget->budget.name != budget.name) {
        continue;
      }
      const auto* pool = rule.as<rules::Pool>();
      if (const Replicas count = pool != nullptr ? least_mix(*pool, budget)[index] : policy.bounds.base.min;
          count > 0) {
        minimums.emplace_back(*target, count * policy.budget->each);
      }
    }
  }
  return minimums;
}

}  // namespace

std::vector<rules::Budget> read_budgets(Section& root, const Context& context) {
  std::vector<rules::Budget> budgets;
  for (Section& section : root.tables("budget")) {
    section.require({"name", "max"});
    const std::string name = section.parsed("name", parse_name).value_or("");
    if (!name.empty() && std::ranges::count(budgets, name, &rules::Budget::name) > 0) {
      section.report("name", fmt::format("there is another budget named {}", quote(name)));
    }
    const auto unlimited = static_cast<rules::Accelerators>(most_accelerators) * rules::one_accelerator;
    budgets.push_back({name, read_accelerators(section, "max", 0).value_or(unlimited),
                       read_query(section, "max_from", context)});
    section.finish();
  }
  return budgets;
}

std::optional<rules::BudgetUse> read_budget_use(Section& section, Section& owner, const Context& context) {
  const auto name = section.text("budget");
  const auto each = read_accelerators(section, "budget_use", 0.001);
  const auto priority = owner.integer("priority", -highest_priority, highest_priority);
  if (!name) {
    section.report_unused("budget_use", "`budget`");
    return std::nullopt;
  }
  if (section.table("labels").has("budget")) {
    section.report("labels", "with `budget`, the label name \"budget\" is reserved");
  }
  const auto budget = std::ranges::find(context.budgets, *name, &rules::Budget::name);
  if (budget == context.budgets.end()) {
    section.report("budget", fmt::format("there is no [[budget]] named {}", quote(*name)));
    return rules::BudgetUse();
  }
  return rules::BudgetUse{*budget, each.value_or(rules::one_accelerator), priority.value_or(0)};
}

void check_minimums(Section& root, std::span<const rules::Budget> budgets, const rules::Rules& all) {
  std::vector<Section> sections = budgets.empty() ? std::vector<Section>() : root.tables("budget");
  for (std::size_t index = 0; index < budgets.size(); ++index) {
    rules::Accelerators sum = 0;
    std::vector<std::string> parts;
    for (const auto& [target, taken] : minimums_in(budgets[index], all)) {
      sum += taken;
      parts.push_back(fmt::format("{} for {}", format_number(rules::in_accelerators(taken)), target.path()));
    }
    if (sum > budgets[index].max) {
      sections[index].report(
          "max", fmt::format("the minimums do not fit in the budget {}: they take {} ({})",
                             quote(budgets[index].name), format_number(rules::in_accelerators(sum)),
                             printable(join(parts, ", "))));
    }
  }
}

}  // namespace trimtab::config
