#pragma once

#include <span>

#include "config/schema/rule_parts.h"

namespace trimtab::config {

inline constexpr int highest_priority = 1'000'000;

/// Each `[[budget]]`.
std::vector<rules::Budget> read_budgets(Section& root, const Context& context);

/// `budget` and `budget_use` of a target or a variant, and `priority` of the target or the pool, which is
/// `owner`.
std::optional<rules::BudgetUse> read_budget_use(Section& section, Section& owner, const Context& context);

/// Reports each budget in which the minimums of the named targets and the variants do not fit.
void check_minimums(Section& root, std::span<const rules::Budget> budgets, const rules::Rules& all);

}  // namespace trimtab::config
