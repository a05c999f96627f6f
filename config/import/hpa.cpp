#include "config/import/hpa.h"

#include <algorithm>
#include <utility>

#include "config/import/behavior.h"
#include "config/import/common.h"
#include "core/names.h"
#include "core/notation/promql.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr std::size_t most_metrics = 64;

std::string matcher(const std::string& label, std::string_view comparison, const std::string& value) {
  return label.empty() ? "" : fmt::format("{}{}{:?}", label_in_promql(label), comparison, value);
}

std::string expression_matcher(const Fields& expression) {
  const std::string comparison = expression["operator"].text();
  std::vector<std::string> values;
  std::ranges::transform(expression["values"].items(), std::back_inserter(values), &Fields::text);
  if (comparison == "In" || comparison == "NotIn") {
    return matcher(expression["key"].text(), comparison == "In" ? "=~" : "!~", join(values, "|"));
  }
  return matcher(expression["key"].text(), comparison == "Exists" ? "!=" : "=", "");
}

std::string matchers_of(const Fields& selector) {
  std::string all;
  for (const std::string& label : selector["matchLabels"].keys()) {
    all = join_matchers(all, matcher(label, "=", selector["matchLabels"][label].text()));
  }
  for (const Fields& expression : selector["matchExpressions"].items()) {
    all = join_matchers(all, expression_matcher(expression));
  }
  return all;
}

/// What a metric is held to, in the words of autoscaling/v2 or of v2beta1.
struct Goal {
  enum class Type : std::uint8_t { utilization, average, value };

  Fields amount;
  Type type;
};

Goal goal_of(const Fields& source) {
  const std::string type = source["target"]["type"].text();
  const std::array<Goal, 7> goals{{{source["target"]["averageUtilization"], Goal::Type::utilization},
                                   {source["targetAverageUtilization"], Goal::Type::utilization},
                                   {source["target"][type == "Value" ? "value" : "averageValue"],
                                    type == "Value" ? Goal::Type::value : Goal::Type::average},
                                   {source["targetAverageValue"], Goal::Type::average},
                                   {source["averageValue"], Goal::Type::average},
                                   {source["targetValue"], Goal::Type::value},
                                   {source["target"]["value"], Goal::Type::value}}};
  const auto* given = std::ranges::find_if(goals, [](const Goal& goal) { return goal.amount.exists(); });
  return given != goals.end() ? *given : goals[2];
}

class MetricReader {
 public:
  MetricReader(Adapter& adapter, DraftTarget& target) : adapter_(adapter), target_(target) {}

  void read(const Fields& metric) {
    const std::string type = metric["type"].text();
    const Fields source =
        metric[lower_case(type.substr(0, 1)) + type.substr(std::min<std::size_t>(1, type.size()))];
    Draft signal;
    Result<std::string> name = fail("the type {} is not known", quote(type));
    if (type == "Resource" || type == "ContainerResource") {
      const Goal goal = goal_of(source);
      name = import_resource(source["name"].text(), goal.amount, goal.type == Goal::Type::utilization,
                             source["container"].name(), signal)
                 .map([&] { return source["name"].text(); });
    } else if (type == "External" || type == "Pods" || type == "Object") {
      name = read_query(source, type, signal);
    }
    if (name) {
      metric.finish(signal);
      add_signal(std::move(signal), *name, target_.spec);
    } else {
      metric.pass_over();
      target_.spec.note(fmt::format("`{}` is left out, so the count may be lower than the HPA's: {}.",
                                    metric.path(), name.error().message));
    }
  }

 private:
  /// With the name of the series.
  std::pair<AdapterRule, std::string> rule_for(const std::string& metric, AdapterRule::Api api,
                                               Draft& signal) {
    const auto fitness = [&](const AdapterRule& rule) {
      return rule.api() == api && rule.series_for(metric) ? std::optional(rule.specificity()) : std::nullopt;
    };
    if (const auto best = std::ranges::max_element(adapter_.rules, {}, fitness);
        best != adapter_.rules.end() && fitness(*best)) {
      adapter_.used.insert(static_cast<std::size_t>(best - adapter_.rules.begin()));
      const std::string series = *best->series_for(metric);
      if (!best->names_its_series()) {
        signal.note(fmt::format(
            "Its prometheus-adapter rule can match several series. Check that {} is the one behind {}.",
            quote(series), quote(metric)));
      }
      return {*best, series};
    }
    signal.note(
        fmt::format("No rule of prometheus-adapter for {} was imported with it, so the query is a guess.",
                    quote(metric)));
    std::string series = metric;
    std::ranges::replace_if(
        series, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != ':'; }, '_');
    return {AdapterRule(api), series};
  }

  std::string namespace_matcher(const AdapterRule& rule, Draft& signal) const {
    const std::string label = rule.label_for("namespace");
    const std::string& name_space = target_.id.name_space;
    if (name_space.empty() && !label.empty()) {
      signal.note(
          "The HPA names no namespace, so the query is for `default`. For another, import it with "
          "--namespace.");
    }
    return matcher(label, "=", name_space.empty() ? "default" : name_space);
  }

  Result<std::string> read_query(const Fields& source, const std::string& type, Draft& signal) {
    const std::string metric =
        source["metric"].exists() ? source["metric"]["name"].text() : source["metricName"].text();
    if (metric.empty() || metric.size() > longest_name) {
      return fail("it names no metric");
    }
    const auto [rule, series] =
        rule_for(metric, type == "External" ? AdapterRule::Api::external : AdapterRule::Api::custom, signal);
    const Fields selector = source["metric"].exists() ? source["metric"]["selector"]
                                                      : source.first_of({"metricSelector", "selector"});
    std::string matchers = join_matchers(namespace_matcher(rule, signal), matchers_of(selector));
    std::string group_by;
    if (type != "External") {
      const Fields object = source.first_of({"describedObject", "target"});
      group_by = rule.label_for(type == "Pods" ? "pod" : object["kind"].text());
      matchers = join_matchers(matchers, type == "Pods" ? matcher(group_by, "=~", target_.workload + "-.*")
                                                        : matcher(group_by, "=", object["name"].name()));
      object["apiVersion"].pass_over();
      if (group_by.empty()) {
        return fail("its rule gives no label for the object");
      }
    }
    return rule.query(series, matchers, group_by)
        .and_then([&](const std::string& query) {
          return write_signal(query, goal_of(source), type == "Pods" ? group_by : "", signal);
        })
        .map([&] { return metric; });
  }

  Result<void> write_signal(const std::string& query, const Goal& goal, const std::string& pod_label,
                            Draft& signal) const {
    return import_threshold(goal.amount, signal).map([&](double amount) {
      signal.set("query", query);
      signal.set(goal.type == Goal::Type::value ? "setpoint" : "per_replica", amount);
      if (pod_label.empty()) {
        signal.set("reduce", std::string("sum"));
      } else {
        signal.table("each").set("pod", pod_label);
      }
      if (!adapter_.source.empty()) {
        signal.set("source", adapter_.source);
      }
    });
  }

  Adapter& adapter_;
  DraftTarget& target_;
};

/// Of autoscaling/v1, and of any HPA that lists no metrics.
void import_cpu_percentage(const Fields& percentage, Draft& spec) {
  const Value usual{std::int64_t{80}};
  Draft signal;
  if (const auto done =
          import_resource("cpu", percentage.exists() ? percentage : Fields(usual), true, "", signal)) {
    add_signal(std::move(signal), "cpu", spec);
  } else {
    spec.note(done.error().message + '.');
  }
}

}  // namespace

std::optional<std::string> why_hpa_is_derived(const Fields& object) {
  const auto is_scaled_object = [](const Fields& owner) { return owner["kind"].text() == "ScaledObject"; };
  if (std::ranges::any_of(object["metadata"]["ownerReferences"].items(), is_scaled_object)) {
    return "KEDA created it from a ScaledObject";
  }
  const auto follows_trimtab = [](const Fields& metric) {
    return metric["external"]["metric"]["name"].text() == desired_metric;
  };
  if (std::ranges::any_of(object["spec"]["metrics"].items(), follows_trimtab)) {
    return "it follows Trimtab already";
  }
  return std::nullopt;
}

Result<DraftTarget> import_hpa(const Fields& object, const std::string& default_namespace, Adapter& adapter) {
  const Fields written = object["spec"];
  const std::vector<Fields> metrics = written["metrics"].items();
  if (metrics.size() > most_metrics) {
    return fail("it has more than {} metrics", most_metrics);
  }
  return begin_target(object, default_namespace).and_then([&](DraftTarget target) {
    import_bounds(written["minReplicas"], 1, written["maxReplicas"], target.spec);
    std::ranges::for_each(metrics, std::bind_front(&MetricReader::read, MetricReader(adapter, target)));
    if (metrics.empty()) {
      import_cpu_percentage(written["targetCPUUtilizationPercentage"], target.spec);
    }
    import_behavior(written["behavior"], target.spec);
    for (const std::string_view key :
         {"autoscaling.alpha.kubernetes.io/metrics", "autoscaling.alpha.kubernetes.io/behavior"}) {
      if (object["metadata"]["annotations"][key].exists()) {
        target.spec.note(fmt::format(
            "The annotation {} is left out. Import the HPA as autoscaling/v2, which has that in its spec.",
            key));
      }
    }
    return end_target(std::move(target), written);
  });
}

}  // namespace trimtab::config
