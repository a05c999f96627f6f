#include "config/schema/query.h"

#include "core/notation/promql.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

using rules::Query;

std::string read_promql(Section& section, std::string_view key, const Context& context) {
  std::string promql(trim(section.text(key).value_or("")));
  if (const auto unbalanced = find_unbalanced(promql)) {
    const std::string line = promql.find('\n') == std::string::npos
                                 ? ""
                                 : fmt::format(", in line {} of the query", unbalanced->line);
    context.broken_queries.insert(
        {section.place_of(key), fmt::format("`{}`: {}{}", key, unbalanced->message, line)});
  }
  return promql;
}

/// What follows from its text and its source.
void derive_timing(const Context& context, Query& query) {
  query.range = longest_range(query.promql);
  query.answers_without_data = can_answer_without_data(query.promql);
  query.scrape_interval = context.source(query.source).scrape_interval;
}

/// What is asked, of whom, and whose the answer is.
void read_address(Section& section, const Context& context, Query& query) {
  if (section.has("query") || query.promql.empty()) {
    section.require({"query"});
    query.promql = read_promql(section, "query", context);
  }
  query.source = read_source(section, context.sources).value_or(query.source);
  derive_timing(context, query);
  if (!context.for_record) {
    query.grouping.each = read_join(section, context);
  }
}

void read_timestamp(Section& section, Context context, Query& query) {
  Query timestamp{.promql = query.timestamp ? query.timestamp->promql : "",
                  .source = query.source,
                  .grouping = {query.grouping.each},
                  .screen = {.reduce = breaker::Reduce::max}};
  if (section.is_table("timestamp")) {
    Section table = section.table("timestamp");
    context.each = query.grouping.each;
    read_address(table, context, timestamp);
    table.finish();
  } else if (section.has("timestamp") || section.is_unset("timestamp")) {
    timestamp.promql = read_promql(section, "timestamp", context);
  }
  query.max_age = section.duration("max_age", Duration(1)).value_or(query.max_age);
  if (timestamp.promql.empty() && !section.has("timestamp")) {
    section.report_unused("max_age", "`timestamp`: a result's own time says nothing about its age");
  }
  query.timestamp = timestamp.promql.empty() ? nullptr : std::make_shared<const Query>(std::move(timestamp));
}

void read_stand_in(Section& section, std::string_view key, const breaker::Screen& screen,
                   std::optional<double>& value) {
  if (const auto own = section.number(key); own || section.is_unset(key)) {
    value = own;
  }
  if (value && (*value < screen.lowest || *value > screen.highest)) {
    section.report(key, fmt::format("`{}` ({}) is outside `valid`", key, format_number(*value)));
  }
}

void read_screen(Section& section, breaker::Screen& screen) {
  if (const auto valid = section.range("valid")) {
    std::tie(screen.lowest, screen.highest) = *valid;
  }
  if (const auto reduce = section.choice<breaker::Reduce>("reduce", {"sum", "max", "min", "avg"})) {
    screen.reduce = reduce;
  }
  read_stand_in(section, "on_empty", screen, screen.on_empty);
  read_stand_in(section, "on_nan", screen, screen.on_nan);
}

Labels read_joined_labels(Section section) {
  Labels labels;
  for (const std::string_view series_label : section.keys()) {
    if (const auto label = section.text(series_label)) {
      labels.emplace(series_label, *label);
      if (!is_kubernetes_label_key(*label)) {
        section.report(series_label, fmt::format("{} is not a valid Kubernetes label", quote(*label)));
      }
    }
  }
  return labels;
}

void join_by_pod(Section& section, const Context& context, rules::Join& join) {
  if (section.has("name") || !join.labels.empty()) {
    section.report("pod", "`each.pod` takes the place of `each.name` and `each.labels`");
  }
  if (!context.watched) {
    section.report_missing(
        "`each.pod` needs a workload's pods: give a target `workload` or `workloads`, and no `current`");
  }
  join.name_label = section.text("pod").value_or("");
  join.by_pod = true;
}

}  // namespace

std::optional<std::string> read_source(Section& section, const query::Sources& sources) {
  auto name = section.text("source");
  if (name && !sources.contains(*name)) {
    section.report("source", fmt::format("there is no [source.{}]", printable(*name)));
  }
  return name;
}

std::optional<rules::Join> read_join(Section& parent, const Context& context) {
  if (!parent.has("each")) {
    return parent.is_unset("each") ? std::nullopt : context.each;
  }
  Section section = parent.table("each");
  rules::Join join{section.text("name").value_or(""), section.text("namespace"),
                   read_joined_labels(section.table("labels"))};
  if (section.has("pod")) {
    join_by_pod(section, context, join);
  } else if (!section.has("name") && join.labels.empty()) {
    section.report_missing("`name` is required, or else `labels` or `pod`");
  }
  if (!join.labels.empty() && !context.watched) {
    section.report_missing(
        "`each.labels` needs a workload's labels: give `workload` or `workloads`, and no `current`");
  }
  section.finish();
  return join;
}

std::optional<Query> read_query(Section& parent, std::string_view key, const Context& context,
                                const breaker::Screen& screen) {
  if (!parent.has(key)) {
    return std::nullopt;
  }
  if (!parent.is_table(key)) {
    Query query{.promql = read_promql(parent, key, context), .grouping = {context.each}, .screen = screen};
    derive_timing(context, query);
    return query;
  }
  Section section = parent.table(key);
  Query query = read_query_keys(section, context, {.screen = screen});
  section.finish();
  return query;
}

Query read_query_keys(Section& section, const Context& context, Query base) {
  read_screen(section, base.screen);
  if (context.for_record) {
    base.grouping.series =
        base.screen.reduce ? rules::SeriesGrouping::Series::merged : rules::SeriesGrouping::Series::apart;
  }
  return read_unscreened_keys(section, context, std::move(base));
}

Query read_unscreened_keys(Section& section, const Context& context, Query base) {
  read_address(section, context, base);
  read_timestamp(section, context, base);
  return base;
}

breaker::JumpSettings read_jump(Section& section, Duration interval) {
  breaker::JumpSettings settings{
      .confirm = section.duration("confirm", Duration(1), std::chrono::days(1)).value_or(interval)};
  if (const auto factor = section.number_above("jump", 1); factor || section.is_unset("jump")) {
    settings.factor = factor;
  }
  if (!settings.factor) {
    section.report_unused("confirm", "the jump check, which `jump = false` turns off");
  }
  return settings;
}

}  // namespace trimtab::config
