#include <utility>
#include <vector>

#include "config/autoscalers/keys.h"

namespace trimtab::config {
namespace {

using Keys = std::vector<SpecKey>;

Keys operator+(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

SpecKey required(SpecKey key) {
  key.is_required = true;
  return key;
}

SpecKey as_field(std::string_view field, SpecKey key) {
  key.own_field = field;
  return key;
}

SpecKey each_key() {
  return {"each",
          "Which series of a result are this target's. Without it, they all are.",
          SpecKey::Form::table,
          {{"name", "The label that holds the Autoscaler's name."},
           {"namespace", "The label that holds its namespace."},
           {"pod", "The label that holds a pod's name. Only the workload's ready pods then count."},
           {"labels", "Labels of the series, each with the label of the workload that it has to equal.",
            SpecKey::Form::map_of_texts}}};
}

Keys address_keys() {
  return {{"query", "PromQL that gives one series, or a scalar."},
          {"source", "One of the sources that the operator lists. By default, the first."},
          each_key()};
}

Keys age_keys() {
  return {{"timestamp", "A query for the Unix time of the newest sample, as max(timestamp(backlog)).",
           SpecKey::Form::table_or_text, address_keys()},
          {"max_age", "With timestamp: an older sample is stale. By default 2m."}};
}

Keys query_keys() {
  return address_keys() + age_keys() +
         Keys{{"reduce", "Makes one value of several series."},
              {"valid", "The lowest and the highest value that is believed. By default 0 and 1e15."},
              {"on_empty",
               "The number to read for an empty result, which is otherwise a fault that holds the count."},
              {"on_nan", "The number to read for NaN, which is otherwise a fault that holds the count."}};
}

SpecKey query_key(std::string_view key, std::string_view description) {
  return {key, description, SpecKey::Form::table_or_text, query_keys()};
}

SpecKey signals_key() {
  const Keys own{
      required({"name", "Its own among the signals and guards."}),
      {"per_replica", "For a total, such as requests a second: how much of it one replica carries."},
      {"setpoint", "For a level, such as latency: where it should be."},
      {"max_growth", "For a level: by what factor the ready replicas may grow while it gets no better."},
      {"resource", "In place of a query: the CPU or the memory of the workload's pods."},
      {"utilization", "For a resource: the share of the requests that it should be at, as 0.7."},
      {"container", "For a resource: the one container that counts."},
      query_key("completed", "A query for the items finished a second, which makes query a queue's backlog."),
      {"drain", "Within how long a backlog should be cleared. By default 2m."},
      {"throughput", "The items a second that one replica finishes. By default it is learned."},
      query_key("reporting", "Beside a sum(): a query for how many pods it covers."),
      {"per_pod", "The query has one series for each pod."},
      {"pods_per_replica", "For a workload whose replica is a group of pods."},
      {"optional", "An empty result is ignored until there has been a series."},
      {"demand", "With false, the forecast and a replay do not take the signal for load."},
      {"jump", "The factor beyond which a change is doubted, by default 4; or false.",
       SpecKey::Form::plain_or_false},
      {"confirm", "How long a jump has to last. By default one cycle."},
      {"fallback", "A query that stands in while the signal is faulty.", SpecKey::Form::table_or_text,
       query_keys() + Keys{{"value", "A number in place of a query. It can only raise the count."}}}};
  return as_field(
      "signals",
      {"signal",
       "Each wants a count, and the largest wins.",
       SpecKey::Form::list_of_tables,
       own + query_keys(),
       {{"has(self.query) != has(self.resource)", "a signal has either query or resource"},
        {"[has(self.perReplica), has(self.setpoint), has(self.utilization)].filter(given, given).size() <= 1",
         "a signal has just one of perReplica, setpoint and utilization"},
        {"!has(self.utilization) || has(self.resource)", "utilization needs resource"},
        {"!has(self.utilization) || self.utilization <= 10.0",
         "utilization is a share of the requests; 0.7 means 70%"}}});
}

SpecKey guards_key() {
  const Keys own{required({"name", "Its own among the signals and guards."}),
                 {"above", "A higher value sets the guard off."},
                 {"below", "A lower value sets the guard off."},
                 {"blocks", "What it then stops. By default a scale-down."}};
  return as_field("guards", {"guard",
                             "Queries that hold the count while they are beyond a bound.",
                             SpecKey::Form::list_of_tables,
                             own + query_keys(),
                             {{"has(self.query)", "a guard needs a query"},
                              {"has(self.above) || has(self.below)", "a guard needs above or below"}}});
}

Keys override_keys() {
  return {{"min", "Replaces minReplicas."}, {"max", "Replaces maxReplicas."}};
}

SpecKey schedules_key() {
  const Keys own{
      {"days", "The days on which it starts. By default all."},
      {"from", "The local time at which it starts, as \"08:00\"."},
      {"to", "The local time at which it ends. If that is the earlier, it is on the next day."},
      {"start", "In place of days, from and to: a cron expression for its start, as \"0 8 * * mon-fri\"."},
      {"end", "A cron expression for its end."},
      {"timezone", "A name such as Europe/Oslo. By default UTC."}};
  return as_field("schedules", {"schedule",
                                "Other bounds for some times. Of those that are active, the highest count.",
                                SpecKey::Form::list_of_tables,
                                own + override_keys(),
                                {{"has(self.min) || has(self.max)", "a schedule needs min or max"},
                                 {"has(self.start) == has(self.end)", "start and end go together"},
                                 {"!has(self.start) || !(has(self.days) || has(self.from) || has(self.to))",
                                  "start and end take the place of days, from and to"}}});
}

Keys shaping_keys() {
  const Keys rate{{"replicas", "The count may change by so many replicas in a period."},
                  {"percent", "The count may change by so many percent in a period."},
                  {"period", "Of the rate limit. By default one cycle."}};
  return rate +
         Keys{{"tolerance",
               "How far a signal may be from the count without a change; 0.1 is 10%. By default 0 up, and "
               "0.1 down."},
              {"window", "For how long a change has to have been wanted. By default 0s up, and 5m down."},
              {"policies",
               "Several rate limits, as in an HPA.",
               SpecKey::Form::list_of_tables,
               rate,
               {{"has(self.replicas) != has(self.percent)", "a policy has either replicas or percent"}}},
              {"select",
               "Which limit counts: that which allows the larger change (the default), or the smaller; or no "
               "change at all."}};
}

SpecKey breaker_key() {
  return {"breaker",
          "What happens on lasting bad data. A scale-down never does.",
          SpecKey::Form::table,
          {{"action", "What an open breaker does. By default it holds the count."},
           {"replicas", "The count for the action fallback."},
           {"on", "The faults that can open it; by default all but jump. In YAML this key needs quotes."},
           {"trip_after", "The cycles with such a fault that open it. By default 3."},
           {"close_after", "The clean cycles in a row that close it. By default 3."}}};
}

SpecKey forecast_key() {
  return {
      "forecast",
      "Has replicas ready before the load comes. It is true, or has these fields.",
      SpecKey::Form::table_or_text,
      {{"startup", "How far ahead to be. By default it is measured, and 1m until then."},
       {"risk", "The share of the time in which the load may be above the ready replicas. By default 0.005."},
       {"apply", "With false, the forecast is only shown."}}};
}

Keys bounds_keys() {
  return {
      as_field("minReplicas", {"min", "The lowest count. By default 1; 0 allows scaling to zero."}),
      required(as_field("maxReplicas", {"max", "The highest count."})),
      query_key("min_from", "A query for a further minimum."),
      query_key("max_from", "A query for a further maximum, such as a topic's partitions."),
      schedules_key(),
      {"at_least",
       "A minimum that follows another target of this namespace.",
       SpecKey::Form::table,
       {required({"of", "Its name."}), {"ratio", "Replicas for each of that one's. By default 1."}}},
      {"state",
       "Where the workload's version state comes from: a query and its label, or the workload itself.",
       SpecKey::Form::table,
       address_keys() + age_keys() +
           Keys{
               {"label", "The label of the series, or without a query of the workload, that holds it."},
               {"annotation", "The annotation of the workload that holds it. It has to start with trimtab/."},
               {"temporal", "It is the status of the Deployment's version in a Temporal WorkerDeployment."}}},
      {"when", "The bounds in each version state.", SpecKey::Form::map_of_tables, override_keys()},
      {"budget", "The name of a budget that the operator has granted to this namespace."},
      {"budget_use", "The accelerators that one replica takes of it. By default 1."},
      {"priority", "Within the budget, the higher come first. At most what the operator has granted."}};
}

Keys other_keys() {
  return {signals_key(),
          guards_key(),
          forecast_key(),
          each_key(),
          query_key("activity", "Where zero is allowed: a query that is above 0 when there is work."),
          {"idle_after", "How long there has to be no work before zero. By default 5m."},
          query_key("ready", "A query for the ready replicas, in place of what Kubernetes says."),
          query_key("rollout", "A query that is not 0 during a rollout, in place of what Kubernetes says."),
          {"scale_up", "How fast the count may go up.", SpecKey::Form::table, shaping_keys()},
          {"scale_down", "How fast the count may go down.", SpecKey::Form::table,
           shaping_keys() +
               Keys{{"during_rollout",
                     "Whether a scale-down waits for a rollout to end. The default depends on the kind."},
                    {"max_defer", "For how long it may wait. By default 1h."}}},
          {"settle", "How long a change may take to be applied before it counts as failed. By default 2m."},
          breaker_key(),
          {"labels", "More labels for the target's gauges.", SpecKey::Form::map_of_texts}};
}

}  // namespace

const SpecKey& spec_keys() {
  static const SpecKey all{"spec",
                           "What is scaled, and by what.",
                           SpecKey::Form::table,
                           bounds_keys() + other_keys(),
                           {{"!has(self.minReplicas) || self.minReplicas <= self.maxReplicas",
                             "minReplicas is above maxReplicas"}}};
  return all;
}

}  // namespace trimtab::config
