#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/document/section.h"
#include "config/schema/query.h"
#include "rules/policy/rule.h"

namespace trimtab::config {

// The keys that targets, pools and variants share.

/// A rule, with the tables that it came from.
struct Entry {
  rules::Rule rule;
  Section section;
  /// Of a pool.
  std::vector<Section> variants;
};

struct Identity {
  /// A fleet has none.
  std::optional<std::string> name;
  std::string name_space;

  TargetId id() const { return {name_space, name.value_or("")}; }
};

/// `file:line`, for messages.
std::string origin_of(const Section& section);

/// `name` and `namespace`.
Identity read_identity(Section& section, const std::string& default_namespace = "default");
/// `labels`, and what the policy takes from the top of the file.
rules::ScalingPolicy begin_policy(Section& section, const Context& context);
/// The workload, its facts and its bounds. The context then has the target's `each`.
void read_workload(Section& section, Context& context, Identity& identity, rules::TargetPolicy& policy);
/// `activity` and `idle_after`. Where they would be of no use, `lacking` says what they need.
void read_idling(Section& section, const Context& context, std::optional<std::string_view> lacking,
                 rules::ScalingPolicy& policy);
std::optional<rules::AtLeast> read_at_least(Section& parent);

}  // namespace trimtab::config
