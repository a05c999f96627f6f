#include "config/schema/budget.h"

#include <algorithm>
#include <cmath>

#include "config/schema/identity.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr double most_accelerators = 100'000;
constexpr int highest_priority = 1'000'000;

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
    for (const rules::Rule& rule : all) {
      for (const auto& [target, policy] : parts_of(rule)) {
        if (target != nullptr && policy.budget && policy.budget->budget.name == budgets[index].name &&
            policy.bounds.base.min > 0) {
          sum += policy.bounds.base.min * policy.budget->each;
          parts.push_back(
              fmt::format("{} for {}",
                          format_number(rules::in_accelerators(policy.bounds.base.min * policy.budget->each)),
                          target->path()));
        }
      }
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
