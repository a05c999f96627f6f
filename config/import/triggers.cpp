#include "config/import/triggers.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "config/import/common.h"
#include "core/number.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr std::size_t most_triggers = 64;

/// A Prometheus trigger, or the formula over several.
struct Measure {
  Draft signal;
  std::string name;
  std::string query;
  std::string source;
  /// With which it is refused, unless a formula takes it in.
  Result<double> threshold;
  double activation = 0;
  bool is_level = false;
};

/// Where a key that belongs in `metadata` has been put beside it, it is still all that there is to go by.
Fields in_metadata(const Fields& trigger, std::string_view key) {
  return trigger["metadata"][key].exists() || !trigger[key].exists() ? trigger["metadata"][key]
                                                                     : trigger[key];
}

void note_authentication(const Fields& trigger, Draft& signal) {
  const Fields metadata = trigger["metadata"];
  bool has_some = false;
  for (const Fields& field : {trigger["authenticationRef"], metadata["authModes"], metadata["awsRegion"],
                              metadata["identityOwner"]}) {
    has_some = has_some || field.exists();
    field.pass_over();
  }
  if (has_some) {
    signal.note(
        "Its authentication (`authenticationRef`, `authModes`, `awsRegion`) is not copied. Set the "
        "credentials in the source's configuration.");
  }
}

Result<std::string> import_query(const Fields& trigger, Draft& signal) {
  const Fields query = in_metadata(trigger, "query");
  const std::string metric = in_metadata(trigger, "metricName").text();
  if (query.has_placeholder()) {
    signal.note("The query has a placeholder, which has to be filled in.");
  }
  if (!query.text().empty()) {
    return query.text();
  }
  if (metric.empty()) {
    return fail("it has no `query`");
  }
  signal.note("The trigger has no `query`, so this one is a guess from its `metricName`.");
  return fmt::format("sum({})", metric);
}

/// In brackets that no comment in it swallows, and as a vector.
std::string as_operand(const std::string& query) {
  const bool is_scalar = query.starts_with("scalar(") || parse_number<double>(query);
  const std::string closed = fmt::format("({}{})", query, query.find('#') == std::string::npos ? "" : "\n");
  return is_scalar ? fmt::format("(vector{})", closed) : closed;
}

/// As PromQL, if it is only arithmetic on the queries of one source.
std::optional<std::string> translate(std::string_view formula, const std::vector<Measure>& measures) {
  const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  std::string promql;
  while (!formula.empty()) {
    const bool is_name = is_in_word(static_cast<unsigned char>(formula.front())) &&
                         std::isdigit(static_cast<unsigned char>(formula.front())) == 0;
    const std::string_view token =
        is_name ? std::string_view(formula.begin(), std::ranges::find_if_not(formula, is_in_word))
                : formula.substr(0, 1);
    const auto named = std::ranges::find(measures, token, &Measure::name);
    if (is_name && named != measures.end() && named->source == measures.front().source) {
      promql += "sum" + as_operand(named->query);
    } else if (!is_name && !formula.starts_with("**") && token.find_first_of("0123456789.+-*/() \n") == 0) {
      promql += token;
    } else {
      return std::nullopt;
    }
    formula.remove_prefix(token.size());
  }
  return promql;
}

class TriggerReader {
 public:
  TriggerReader(Servers& servers, Draft& spec) : servers_(servers), spec_(spec) {}

  void read(const Fields& trigger) {
    const std::string type = trigger["type"].text();
    Result<void> done =
        fail("there is no equivalent of the scaler {}, but a query of its exporter may do", quote(type));
    if (type == "prometheus") {
      done = read_prometheus(trigger);
    } else if (type == "cpu" || type == "memory") {
      done = read_resource(trigger, type);
    } else if (type == "cron") {
      done = read_cron(trigger);
    }
    if (!done) {
      trigger.pass_over();
      spec_.note(fmt::format("`{}` is left out, so the count may be lower than KEDA's: {}.", trigger.path(),
                             done.error().message));
    }
  }

  void read_modifiers(const Fields& modifiers) {
    const std::string formula = modifiers["formula"].text();
    if (formula.empty()) {
      return;
    }
    Measure all{.name = "formula", .is_level = modifiers["metricType"].text() == "Value"};
    all.threshold = import_threshold(modifiers["target"], all.signal);
    all.activation = modifiers["activationTarget"].number().value_or(0);
    const std::optional<std::string> promql = translate(formula, measures_);
    if (!promql || !all.threshold || measures_.empty()) {
      spec_.note(
          fmt::format("The formula {} is left out, and each trigger counts by itself. Write it as one query.",
                      quote(formula)));
      for (Measure& measure : measures_) {
        measure.threshold = measure.threshold ? measure.threshold : all.threshold;
      }
      return;
    }
    all.query = *promql;
    all.source = measures_.front().source;
    all.signal.note(fmt::format("This is the formula {}, with each trigger's query in place of its name.",
                                quote(formula)));
    for (const Measure& measure : measures_) {
      std::ranges::copy_if(
          measure.signal.notes, std::back_inserter(all.signal.notes),
          [&](const std::string& note) { return std::ranges::count(all.signal.notes, note) == 0; });
    }
    measures_ = {std::move(all)};
  }

  void add_signals() {
    std::erase_if(measures_, [this](const Measure& measure) {
      if (!measure.threshold) {
        spec_.note(fmt::format("A trigger is left out, so the count may be lower than KEDA's: {}.",
                               measure.threshold.error().message));
      }
      return !measure.threshold;
    });
    for (Measure& measure : measures_) {
      measure.signal.set("query", measure.query);
      measure.signal.set(measure.is_level ? "setpoint" : "per_replica", *measure.threshold);
      if (!measure.source.empty()) {
        measure.signal.set("source", measure.source);
      }
      add_signal(std::move(measure.signal), measure.name, spec_);
    }
  }

  // CPU and memory never keep KEDA from zero.
  void add_activity() {
    const bool has_threshold =
        std::ranges::any_of(measures_, [](const Measure& measure) { return measure.activation != 0; });
    if (number_in(spec_, "min") > 0) {
      if (has_threshold) {
        spec_.note("`activationThreshold` is left out: it only applies when the minimum is 0.");
      }
    } else if (measures_.empty() && has_resource_ && spec_.find("schedule") == nullptr) {
      spec_.set("min", 1.0).note("Nothing could wake the workload from zero by CPU or memory alone.");
    } else if (has_threshold || has_resource_) {
      write_activity();
    }
  }

  bool fails_on_empty() const { return fails_on_empty_; }

 private:
  Result<void> read_prometheus(const Fields& trigger) {
    Measure measure{.name = trigger["name"].text(), .is_level = trigger["metricType"].text() == "Value"};
    const Result<std::string> query = import_query(trigger, measure.signal);
    if (!query) {
      return forward_error(query);
    }
    const Fields metadata = trigger["metadata"];
    measure.name = measure.name.empty() ? metadata["metricName"].text() : measure.name;
    measure.name = measure.name.empty() ? "prometheus" : measure.name;
    measure.query = *query;
    measure.source = servers_.name_of(import_server(metadata, measure.signal));
    measure.threshold = import_threshold(in_metadata(trigger, "threshold"), measure.signal);
    measure.activation = metadata["activationThreshold"].number().value_or(0);
    if (metadata["ignoreNullValues"].flag().value_or(true)) {
      fails_on_empty_ = false;
      measure.signal.note(
          "KEDA reads an empty result or NaN as 0, where Trimtab holds the count. If they mean that there is "
          "no work, set {on_empty} and {on_nan} to 0.");
    }
    note_authentication(trigger, measure.signal);
    trigger.finish(measure.signal);
    measures_.push_back(std::move(measure));
    return {};
  }

  Result<void> read_resource(const Fields& trigger, const std::string& resource) {
    const std::string old_type = trigger["metadata"]["type"].text();
    const std::string type = trigger["metricType"].exists() ? trigger["metricType"].text() : old_type;
    const std::string name = trigger["name"].text();
    Draft signal;
    return import_resource(resource, in_metadata(trigger, "value"), type != "AverageValue",
                           trigger["metadata"]["containerName"].name(), signal)
        .map([&] {
          has_resource_ = true;
          trigger.finish(signal);
          add_signal(std::move(signal), name.empty() ? resource : name, spec_);
        });
  }

  Result<void> read_cron(const Fields& trigger) {
    Draft schedule;
    for (const std::string_view key : {"start", "end", "timezone"}) {
      const Fields field = in_metadata(trigger, key);
      if (key == "timezone" && (field.text().empty() || field.has_placeholder())) {
        schedule.note("The trigger names no time zone that can be used, so this is in UTC.");
      } else if (field.text().empty() || field.has_placeholder()) {
        return fail("`{}` is not a cron expression", field.path());
      } else {
        schedule.set(key, field.text());
      }
    }
    trigger["name"].pass_over();
    return import_threshold(in_metadata(trigger, "desiredReplicas"), schedule).map([&](double replicas) {
      schedule.set("min", std::min(std::max(replicas, number_in(spec_, "min")), number_in(spec_, "max")));
      trigger.finish(schedule);
      spec_.list("schedule").parts.push_back(std::move(schedule));
    });
  }

  void write_activity() {
    std::vector<std::string> terms;
    for (const Measure& measure : measures_) {
      if (measure.source != measures_.front().source) {
        spec_.note(
            "`activationThreshold` is left out, since the triggers ask different servers. Any value above 0 "
            "counts as work.");
        return;
      }
      terms.push_back(fmt::format("sum({} > bool {})", as_operand(measure.query), measure.activation));
    }
    Draft& activity = spec_.table("activity");
    activity.note(
        "There is work while this is above 0. Unlike in KEDA, there is also work while a signal wants more "
        "than one replica.");
    activity.set("query", terms.empty() ? "vector(0)" : join(terms, " + "));
    if (!measures_.empty() && !measures_.front().source.empty()) {
      activity.set("source", measures_.front().source);
    }
  }

  Servers& servers_;
  Draft& spec_;
  std::vector<Measure> measures_;
  bool has_resource_ = false;
  bool fails_on_empty_ = true;
};

}  // namespace

bool import_triggers(const Fields& written, Servers& servers, Draft& spec) {
  const std::vector<Fields> triggers = written["triggers"].items();
  if (triggers.size() > most_triggers) {
    spec.note(fmt::format("It has more than {} triggers.", most_triggers));
    return false;
  }
  TriggerReader reader(servers, spec);
  std::ranges::for_each(triggers, std::bind_front(&TriggerReader::read, &reader));
  reader.read_modifiers(written["advanced"]["scalingModifiers"]);
  reader.add_signals();
  reader.add_activity();
  return reader.fails_on_empty();
}

}  // namespace trimtab::config
