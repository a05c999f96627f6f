#pragma once

#include "config/schema/query.h"

/// The keys that targets, pools and variants share.
namespace trimtab::config {

/// A rule, with the table that it came from.
struct Entry {
  rules::Rule rule;
  Section section;
};

/// `name`, `namespace` and `labels`.
rules::Rule begin_rule(Section& section, const Context& context,
                       const std::string& default_namespace = "default");
/// The workload, its facts and its bounds. The context then has the rule's `each`.
void read_workload(Section& section, Context& context, rules::Rule& rule);
/// `activity` and `idle_after`.
void read_idling(Section& section, const Context& context, bool may_reach_zero, rules::Rule& rule);
std::optional<rules::AtLeast> read_at_least(Section& parent);

}  // namespace trimtab::config
