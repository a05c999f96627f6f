#include "config/autoscalers/terms_schema.h"

#include <algorithm>
#include <array>

#include "config/autoscalers/keys.h"
#include "config/autoscalers/spec.h"
#include "config/back_ends/access.h"
#include "config/back_ends/source.h"
#include "config/schema/budget.h"
#include "config/schema/identity.h"
#include "config/schema/target.h"
#include "config/schema/watch.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr int most_in_a_namespace = 50'000;

std::map<std::string, std::string> read_listed_sources(Section& section, const query::Sources& sources) {
  std::vector<std::string> names = section.texts("sources");
  if (names.empty()) {
    names.emplace_back("prometheus");
  }
  std::map<std::string, std::string> listed;
  for (const std::string& name : names) {
    const bool is_named = !name.empty() && sources.contains(name);
    if (!is_named && name != "prometheus") {
      section.report("sources", fmt::format("there is no [source.{}]", printable(name)));
    }
    listed.emplace(name, is_named ? name : "");
    listed.emplace("", is_named ? name : "");
  }
  return listed;
}

void read_tenant_names(Section& section, const AutoscalerTerms& terms, query::Sources& sources) {
  const auto parameter = section.parsed("namespace_param", parse_parameter_name);
  const auto header = section.parsed("namespace_header", parse_header_name);
  for (const auto& [name, source] : terms.sources) {
    sources.at(source).tenant_parameter = parameter.value_or("");
    sources.at(source).tenant_header = header.value_or("");
  }
}

Grant read_grant(Section& section, const Context& context) {
  section.require({"budget"});
  Grant grant{
      .namespaces = read_namespaces(section, "namespaces"),
      .highest_priority = section.integer("priority", -highest_priority, highest_priority).value_or(0)};
  if (const auto name = section.text("budget")) {
    if (const auto budget = std::ranges::find(context.budgets, *name, &rules::Budget::name);
        budget != context.budgets.end()) {
      grant.budget = *budget;
    } else {
      section.report("budget", fmt::format("there is no [[budget]] named {}", quote(*name)));
    }
  }
  section.finish();
  return grant;
}

std::vector<Table> read_spec_defaults(const Section& section, const AutoscalerTerms& terms,
                                      const Context& context, Problems& problems) {
  std::vector<Table> defaults;
  for (const Table& table : section.copy_tables()) {
    defaults.push_back(listed_members(table, spec_keys(), Spelling::keys, problems));
  }
  Section all = Section(defaults, section.place(), problems).partial();
  if (all.has("max")) {
    all.report(
        "max",
        "each Autoscaler has its own `maxReplicas`; `autoscalers.max` is the highest that it may have");
  }
  const query::Sources sources = sources_of_tenant(terms, context.sources, "default");
  const std::array workload{
      Table({{"workload", section.place(), {std::string("Deployment/any"), section.place()}}})};
  Section with_workload = Section(workload, section.place(), problems).partial().over(all);
  Identity identity{"any", "default"};
  read_target_policy(
      with_workload,
      {sources, context.broken_queries, context.interval, true, {}, context.pods, context.budgets}, identity);
  return defaults;
}

}  // namespace

std::optional<AutoscalerTerms> read_terms(Section& root, const Context& context, query::Sources& sources,
                                          Problems& problems) {
  if (!root.has("autoscalers")) {
    return std::nullopt;
  }
  if (!context.has_kubernetes) {
    root.report("autoscalers", "[autoscalers] needs [kubernetes], where the objects are");
  }
  Section section = root.table("autoscalers");
  AutoscalerTerms terms{.scope = {read_namespaces(section, "namespaces")},
                        .sources = read_listed_sources(section, sources),
                        .compat = context.compat,
                        .pods = context.pods};
  if (section.parsed("selector", Selector::parse)) {
    terms.scope.selector = *section.text("selector");
  }
  terms.most_replicas = section.integer("max", 1, most_replicas).value_or(terms.most_replicas);
  if (const auto most = section.integer("per_namespace", 1, most_in_a_namespace)) {
    terms.per_namespace = static_cast<std::size_t>(*most);
  }
  read_tenant_names(section, terms, sources);
  for (Section& grant : section.tables("grant")) {
    terms.grants.push_back(read_grant(grant, context));
  }
  terms.defaults = read_spec_defaults(section.table("defaults"), terms, context, problems);
  section.finish();
  return terms;
}

}  // namespace trimtab::config
