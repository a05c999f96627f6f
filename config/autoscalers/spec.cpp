#include "config/autoscalers/spec.h"

#include <algorithm>
#include <limits>
#include <ranges>

#include "config/autoscalers/keys.h"
#include "config/schema/identity.h"
#include "config/schema/target.h"
#include "config/schema/watch.h"
#include "core/names.h"
#include "core/notation/promql.h"
#include "core/text.h"
#include "rules/policy/rule_queries.h"
#include "rules/target/annotations.h"

namespace trimtab::config {
namespace {

/// The schema speaks of TOML keys.
std::string in_fields(std::string_view message) {
  if (message.starts_with("a target needs at least one")) {
    return "an Autoscaler needs `signals` or `schedules`";
  }
  if (message.starts_with("there is no [source.")) {
    return "`source` is not one of those that the administrator lists";
  }
  if (message.starts_with("there is no [[budget]]")) {
    return "`budget` is not one that the administrator has granted to this namespace";
  }
  std::string result;
  bool is_key = false;
  for (const std::string_view part : split(message, '`')) {
    result += is_key ? '`' + camel_case(part) + '`' : std::string(part);
    is_key = !is_key;
  }
  return result;
}

/// As `workload` has it.
std::string read_target_reference(Section section) {
  section.require({"name"});
  const std::string api_version = section.text("apiVersion").value_or("");
  const std::string kind = section.text("kind").value_or("Deployment");
  const std::string group = api_version.substr(0, api_version.find('/') + 1);
  std::string workload = fmt::format("{}{}{}", kind, group.empty() ? "/" : '.' + group,
                                     section.text("name").value_or("unnamed"));
  section.finish();
  if (const auto parsed = parse_workload(workload); !parsed) {
    section.report("name", "`scaleTargetRef`: " + parsed.error().message);
    return "Deployment/unnamed";
  }
  return workload;
}

void cut_to(Replicas most, rules::BoundsPolicy& bounds) {
  const auto cut = [most](rules::BoundsOverride& own) {
    for (std::optional<Replicas>* bound : {&own.min, &own.max}) {
      *bound = std::min(*bound, std::optional(most));
    }
  };
  bounds.base = {std::min(bounds.base.min, most), std::min(bounds.base.max, most)};
  std::ranges::for_each(bounds.schedules, cut, &rules::Schedule::bounds);
  std::ranges::for_each(std::views::values(bounds.by_state), cut);
}

/// Reads one object, and holds it to the terms.
class SpecReader {
 public:
  SpecReader(const AutoscalerSpec& object, const Settings& settings, Problems& problems)
      : object_(object), settings_(settings), terms_(*settings.autoscalers), problems_(problems) {}

  rules::TargetPolicy read(const Table& spec) {
    const std::array own{with_target(spec)};
    Problems found;
    const Place& place = object_.spec.place;
    Section section = Section(own, place, found).over(Section(terms_.defaults, place, found));
    const query::Sources sources = sources_of_tenant(terms_, settings_.sources, object_.id.name_space);
    const std::vector<rules::Budget> budgets = granted_budgets();
    Identity identity{object_.id.name, object_.id.name_space};
    rules::TargetPolicy policy = read_target_policy(
        section, {sources, found, settings_.interval, true, terms_.compat, terms_.pods, budgets}, identity);
    for (const Problem& problem : found) {
      problems_.insert({problem.place, in_fields(problem.message)});
    }
    if (object_.stands_in) {
      cut_to(terms_.most_replicas, policy.bounds);
    }
    check_reach(section, policy);
    check_priority(section);
    return policy;
  }

  void confine(rules::TargetPolicy& policy) const {
    const std::string& name_space = object_.id.name_space;
    // That has the administrator's own query.
    const std::optional<rules::BudgetUse> budget = std::exchange(policy.budget, std::nullopt);
    rules::change_queries(policy, [&](rules::Query& query) {
      query.source = terms_.sources.at(query.source);
      query.tenant = name_space;
    });
    policy.budget = budget;
    policy.annotations = object_.annotations;
    policy.yields_to_fleets = true;
    // Were the watches as narrow as the objects allow, each new namespace would have them all listed again.
    policy.watch()->namespaces = terms_.scope.namespaces;
    const std::string& selector = settings_.sources.at("").selector;
    policy.watch()->recorded =
        recorded_counts(join_matchers(fmt::format(R"({}="{}")", namespace_label, name_space), selector));
    policy.watch()->records_are_own = !selector.empty();
  }

 private:
  Table with_target(const Table& spec) const {
    const Place& place = object_.spec.place;
    Section top({&spec, 1}, place, problems_);
    top.require({"scaleTargetRef", "maxReplicas"});
    const auto mode = object_.is_shadow ? Mode::shadow
                                        : static_cast<Mode>(top.choice_index("mode", mode_names).value_or(0));
    const std::string workload =
        top.has("scaleTargetRef") ? read_target_reference(top.table("scaleTargetRef")) : "Deployment/unnamed";
    std::vector<Member> members =
        listed_members(spec, spec_keys(), Spelling::fields, problems_, {"scaleTargetRef", "mode"}).members();
    members.push_back({"workload", place, {workload, place}});
    members.push_back({"write", place, {mode == Mode::write, place}});
    members.push_back({"shadow", place, {mode == Mode::shadow, place}});
    // That it is missing has been reported under its own name.
    if (spec.find("maxReplicas") == nullptr) {
      members.push_back({"max", place, {std::int64_t{terms_.most_replicas}, place}});
    }
    return Table(std::move(members));
  }

  bool applies(const Grant& grant) const {
    return grant.namespaces.empty() || std::ranges::count(grant.namespaces, object_.id.name_space) > 0;
  }

  std::vector<rules::Budget> granted_budgets() const {
    std::vector<rules::Budget> budgets;
    for (const Grant& grant : terms_.grants) {
      if (applies(grant)) {
        budgets.push_back(grant.budget);
      }
    }
    return budgets;
  }

  void refuse(Section& section, std::string_view key, std::string message) const {
    problems_.insert({section.place_of(key), std::move(message)});
  }

  void check_priority(Section& section) const {
    std::optional<int> granted;
    for (const Grant& grant : terms_.grants) {
      if (applies(grant) && grant.budget.name == section.text("budget")) {
        granted = std::max(granted, std::optional(grant.highest_priority));
      }
    }
    constexpr int most = std::numeric_limits<int>::max();
    if (granted && section.integer("priority", -most, most).value_or(0) > *granted) {
      refuse(section, "priority",
             fmt::format("`priority` must be at most {}, which is what the administrator has granted",
                         *granted));
    }
  }

  void check_reach(Section& section, const rules::TargetPolicy& policy) const {
    if (const Replicas highest = policy.bounds.widest().max; highest > terms_.most_replicas) {
      refuse(section, "max",
             fmt::format("a maximum of {} is above the {} that the administrator allows", highest,
                         terms_.most_replicas));
    }
    if (policy.breaker.action == breaker::Action::webhook) {
      refuse(section, "breaker", "an Autoscaler can have no webhook");
    }
    if (policy.at_least && policy.at_least->source_for(object_.id).name_space != object_.id.name_space) {
      refuse(section, "at_least", "`atLeast` can only name a target in the same namespace");
    }
    const rules::WorkloadSelector* watch = policy.watch();
    if (watch != nullptr && watch->state_from == rules::WorkloadSelector::StateFrom::annotation &&
        !watch->state_key.starts_with(rules::annotation_prefix)) {
      refuse(section, "state",
             fmt::format("`state.annotation` has to start with {}", rules::annotation_prefix));
    }
  }

  const AutoscalerSpec& object_;
  const Settings& settings_;
  const AutoscalerTerms& terms_;
  Problems& problems_;
};

}  // namespace

tl::expected<rules::Rule, Problems> read_autoscaler(const AutoscalerSpec& object, const Settings& settings) {
  const Place& place = object.spec.place;
  if (!is_dns_label(object.id.name_space) || !is_dns_subdomain(object.id.name)) {
    return tl::unexpected(Problems{
        {place, fmt::format("{} is not a valid Kubernetes namespace and name", quote(object.id.path()))}});
  }
  if (!object.spec.is<Table>()) {
    return tl::unexpected(Problems{{place, "`spec` must have keys, and not be " + describe(object.spec)}});
  }
  Problems problems;
  SpecReader reader(object, settings, problems);
  rules::TargetPolicy policy = reader.read(*object.spec.as<Table>());
  if (!problems.empty()) {
    return tl::unexpected(std::move(problems));
  }
  reader.confine(policy);
  return rules::make_rule(rules::NamedTarget{object.id, std::move(policy)},
                          fmt::format("{} {}", autoscaler_kind, object.id.path()), settings.rules.size());
}

query::Sources sources_of_tenant(const AutoscalerTerms& terms, const query::Sources& sources,
                                 const std::string& name_space) {
  query::Sources own;
  for (const auto& [name, source] : terms.sources) {
    const query::Prometheus& whole = sources.at(source);
    own[name] = {.scrape_interval = whole.scrape_interval,
                 .selector = join_matchers(fmt::format(R"(namespace="{}")", name_space), whole.selector)};
  }
  return own;
}

}  // namespace trimtab::config
