#include "config/schema/record.h"

#include <algorithm>
#include <map>

#include "config/schema/identity.h"
#include "config/schema/rule_parts.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

Result<std::string> parse_metric_name(std::string_view text) {
  std::string plain = lower_case(text);
  std::ranges::replace(plain, ':', '_');
  if (!is_prometheus_label_name(plain) || text.size() > longest_name) {
    return fail("{} is not a metric name: use at most {} letters, digits, _ and :, and no digit first",
                quote(text), longest_name);
  }
  if (lower_case(text).starts_with("trimtab_") || lower_case(text).starts_with("process_")) {
    return fail("names that start with trimtab_ or process_ are reserved for Trimtab's own series");
  }
  if (plain == "status" || plain == "finalize") {
    return fail("Kubernetes would take {} for a part of the namespace, and not for a metric", quote(text));
  }
  return std::string(text);
}

rules::Record read_record(Section& section, const Context& context) {
  section.require({"name"});
  rules::Record record{.name = section.parsed("name", parse_metric_name).value_or(""),
                       .name_space = section.parsed("namespace", parse_name),
                       .query = read_query_keys(section, context),
                       .jump = read_jump(section, context.interval),
                       .interval = context.interval};
  for (const std::string& prefix : context.compat) {
    if (lower_case(record.name).starts_with(prefix + '_')) {
      section.report("name",
                     fmt::format("names that start with {}_ are reserved for `export.compat`", prefix));
    }
  }
  record.hold = section.duration("hold").value_or(record.hold);
  section.finish();
  return record;
}

}  // namespace

rules::Rules read_records(Section& root, Context context) {
  context.for_record = true;
  rules::Rules records;
  std::map<std::string, Place> places;
  for (Section& section : root.tables("record")) {
    const rules::Record& record =
        *records.emplace_back(rules::make_rule(read_record(section, context), origin_of(section)))
             .as<rules::Record>();
    // Kubernetes asks for a metric in lower case.
    const auto [first, is_new] = places.try_emplace(lower_case(record.name), section.place());
    if (!is_new && !record.name.empty()) {
      section.report("name", fmt::format("the record {} is already defined at {}", quote(record.name),
                                         first->second.reference()));
    }
  }
  return records;
}

}  // namespace trimtab::config
