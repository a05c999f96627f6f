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
          "Selects the series of a result that belong to this target. By default all of them do.",
          SpecKey::Form::table,
          {{"name", "The label that holds the Autoscaler's name."},
           {"namespace", "The label that holds its namespace."},
           {"pod", "The label that holds a pod's name. Only the workload's ready pods then count."},
           {"labels", "Maps each label of the series to the label of the workload that it has to equal.",
            SpecKey::Form::map_of_texts}}};
}

Keys address_keys() {
  return {{"query", "PromQL that gives one series, or a scalar."},
          {"source", "One of the sources that the administrator lists. By default, the first."},
          each_key()};
}

Keys age_keys() {
  return {{"timestamp", "A query for the Unix time of the newest sample, as max(timestamp(backlog)).",
           SpecKey::Form::table_or_text, address_keys()},
          {"max_age", "With timestamp: a sample that is older than this is stale. By default 2m."}};
}

Keys query_keys() {
  return address_keys() + age_keys() +
         Keys{{"reduce", "How to combine several series into one value."},
              {"valid", "The lowest and the highest value that is accepted. By default 0 and 1e15."},
              {"on_empty",
               "The number to read for an empty result, which is otherwise a fault that holds the count."},
              {"on_nan", "The number to read for NaN, which is otherwise a fault that holds the count."}};
}

SpecKey query_key(std::string_view key, std::string_view description) {
  return {key, description, SpecKey::Form::table_or_text, query_keys()};
}

SpecKey signals_key() {
  const Keys own{
      required({"name", "A name that is unique among the signals and guards."}),
      {"per_replica", "How much of a total, such as requests per second, one replica should handle."},
      {"setpoint", "The target value of a metric that is not a total, such as latency."},
      {"max_growth",
       "With setpoint: the factor by which the ready replicas may grow while the value does not improve."},
      {"resource", "In place of a query: the CPU or the memory of the workload's pods."},
      {"utilization", "With resource: the target usage as a fraction of the pods' requests, such as 0.7."},
      {"container", "With resource: measure only this container."},
      query_key("completed",
                "A query for the items finished per second. With it, query is read as a queue's backlog."),
      {"drain", "The time in which a backlog should be cleared. By default 2m."},
      {"throughput", "The items per second that one replica finishes. By default it is learned."},
      query_key("reporting", "If query is a sum() over pods: a query for how many pods it covers."),
      {"per_pod", "The query has one series for each pod."},
      {"pods_per_replica", "The number of pods in one replica, if a replica is a group of pods."},
      {"optional", "An empty result is ignored until there has been a series."},
      {"demand", "With false, the forecast and a replay do not treat the signal as load."},
      {"jump",
       "A change by more than this factor has to be confirmed. By default 4; false turns the check off.",
       SpecKey::Form::plain_or_false},
      {"confirm", "How long a jump has to last to be accepted. By default one cycle."},
      {"fallback", "A query that is used instead while the signal is faulty.", SpecKey::Form::table_or_text,
       query_keys() + Keys{{"value", "A number in place of a query. It can only raise the count."}}}};
  return as_field(
      "signals",
      {"signal",
       "The metrics to scale on. Each gives a replica count, and the largest is used.",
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
  const Keys own{required({"name", "A name that is unique among the signals and guards."}),
                 {"above", "The guard triggers when the value is above this."},
                 {"below", "The guard triggers when the value is below this."},
                 {"blocks", "What the guard blocks when it triggers. By default a scale-down."}};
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
      {"to", "The local time at which it ends. If it is earlier than from, it is on the next day."},
      {"start", "In place of days, from and to: a cron expression for its start, as \"0 8 * * mon-fri\"."},
      {"end", "A cron expression for its end."},
      {"timezone", "A name such as Europe/Oslo. By default UTC."}};
  return as_field(
      "schedules",
      {"schedule",
       "Bounds that apply at certain times. If several schedules are active, the highest bounds apply.",
       SpecKey::Form::list_of_tables,
       own + override_keys(),
       {{"has(self.min) || has(self.max)", "a schedule needs min or max"},
        {"has(self.start) == has(self.end)", "start and end go together"},
        {"!has(self.start) || !(has(self.days) || has(self.from) || has(self.to))",
         "start and end take the place of days, from and to"}}});
}

Keys shaping_keys() {
  const Keys rate{{"replicas", "The count may change by this many replicas in a period."},
                  {"percent", "The count may change by this percentage in a period."},
                  {"period", "The period of the rate limit. By default one cycle."}};
  return rate +
         Keys{{"tolerance",
               "How far a signal may be from the count without a change; 0.1 is 10%. By default 0 up, and "
               "0.1 down."},
              {"window",
               "The stabilization window: how long a change has to be wanted before it is made. By default "
               "0s up, and 5m down."},
              {"policies",
               "Several rate limits, as in an HPA.",
               SpecKey::Form::list_of_tables,
               rate,
               {{"has(self.replicas) != has(self.percent)", "a policy has either replicas or percent"}}},
              {"select",
               "Which rate limit applies: the one that allows the larger change (max, the default) or the "
               "smaller (min); disabled allows no change."}};
}

SpecKey breaker_key() {
  return {"breaker",
          "What happens when bad data persists. Bad data never causes a scale-down.",
          SpecKey::Form::table,
          {{"action", "What an open breaker does. By default it holds the count."},
           {"replicas", "The replica count to use when action is fallback."},
           {"on", "The faults that can open it; by default all but jump. In YAML this key needs quotes."},
           {"trip_after", "The cycles with such a fault that open it. By default 3."},
           {"close_after", "The clean cycles in a row that close it. By default 3."}}};
}

SpecKey forecast_key() {
  return {
      "forecast",
      "Scales up ahead of the forecast load. Set it to true, or set its fields.",
      SpecKey::Form::table_or_text,
      {{"startup",
        "How long a replica takes to become ready, which is how far ahead the forecast looks. By default it "
        "is measured, and 1m until then."},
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
       {required({"of", "Its name."}),
        {"ratio", "The replicas to keep for each replica of that target. By default 1."}}},
      {"state",
       "Where the workload's version state comes from: a query and its label, or the workload itself.",
       SpecKey::Form::table,
       address_keys() + age_keys() +
           Keys{{"label",
                 "The label that holds the state: on the query's series, or on the workload if there is "
                 "no query."},
                {"annotation",
                 "The annotation of the workload that holds the state. It has to start with trimtab/."},
                {"temporal",
                 "Read the state from the status of the Deployment's version in a Temporal "
                 "WorkerDeployment."}}},
      {"when", "The bounds in each version state.", SpecKey::Form::map_of_tables, override_keys()},
      {"budget", "The name of a budget that the administrator has granted to this namespace."},
      {"budget_use", "The accelerators of the budget that one replica uses. By default 1."},
      {"priority",
       "Within the budget, higher priorities are served first. At most what the administrator has granted."}};
}

Keys other_keys() {
  return {signals_key(),
          guards_key(),
          forecast_key(),
          each_key(),
          query_key("activity", "Where zero is allowed: a query that is above 0 when there is work."),
          {"idle_after", "How long there has to be no work before scaling to zero. By default 5m."},
          query_key("ready", "A query for the ready replicas, in place of what Kubernetes says."),
          query_key("rollout", "A query that is not 0 during a rollout, in place of what Kubernetes says."),
          {"scale_up", "How fast the count may go up.", SpecKey::Form::table, shaping_keys()},
          {"scale_down", "How fast the count may go down.", SpecKey::Form::table,
           shaping_keys() +
               Keys{{"during_rollout",
                     "Whether a scale-down waits for a rollout to end. The default depends on the kind."},
                    {"max_defer", "The longest that a scale-down waits for a rollout. By default 1h."}}},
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
