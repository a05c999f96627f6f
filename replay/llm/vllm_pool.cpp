#include "replay/llm/vllm_pool.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "core/text.h"
#include "replay/model/reaction.h"
#include "rules/llm/engine_pods.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::replay {
namespace {

constexpr Replicas most_vllm_replicas = 500;
/// Each request is simulated.
constexpr double most_requests_a_second = 10'000;
constexpr int samples_in_a_peak = 4;

Result<void> check_fit(const rules::Pool& pool, const VllmReaction& reaction) {
  for (const rules::Variant& variant : pool.variants) {
    if (variant.policy.bounds.widest().max > most_vllm_replicas) {
      return fail("a model of vLLM has at most {} replicas of a variant; lower `max`", most_vllm_replicas);
    }
  }
  if (const auto& saturation = pool.policy.signals.front().saturation;
      saturation && saturation->pods_per_replica > 1) {
    return fail("a replica of the model of vLLM is one pod; leave out `pods_per_replica`");
  }
  for (const std::string& name : std::views::keys(reaction.signals)) {
    if (std::ranges::count(pool.policy.signals, name, &rules::Signal::name) == 0) {
      return fail("the model names the signal {}, which the pool {} lacks", quote(name), pool.id.path());
    }
  }
  if (std::ranges::count(pool.policy.signals, offered_load, &rules::Signal::name) +
          std::ranges::count(pool.policy.guards, offered_load, &rules::Guard::name) >
      0) {
    return fail("under a model, no signal or guard can be named {}", quote(offered_load));
  }
  return {};
}

bool has_variant_named(const rules::Rules& all, std::string_view name) {
  return std::ranges::any_of(all, [&](const rules::Rule& rule) {
    const auto* pool = rule.as<rules::Pool>();
    return pool != nullptr && std::ranges::any_of(pool->variants, [&](const rules::Variant& variant) {
             return name.empty() || variant.target.name == name;
           });
  });
}

/// One variant, whose replicas the pool's model has.
class SimulatedVariant : public WorkloadModel {
 public:
  explicit SimulatedVariant(Workload& workload) : workload_(workload) {}

  rules::Observation observe(const Recorded& recorded) override {
    rules::Observation observation = recorded.observer.observe(recorded.target);
    observation.current = workload_.count();
    if (observation.ready) {
      observation.ready = Verdict(workload_.ready());
    }
    return observation;
  }
  void scale(Replicas desired, Instant now) override { workload_.scale(desired, now); }
  const Workload* replicas() const override { return &workload_; }

 private:
  Workload& workload_;
};

}  // namespace

Result<rules::Rules> with_offered_load(const rules::Rules& all, const VllmReaction& reaction) {
  if (!has_variant_named(all, "")) {
    return fail("a model of vLLM needs a pool, and there is none");
  }
  for (const std::string& name : std::views::keys(reaction.speeds)) {
    if (!has_variant_named(all, name)) {
      return fail("the model has a speed for {}, which is not a variant of any pool", quote(name));
    }
  }
  rules::Rules changed;
  for (const rules::Rule& rule : all) {
    rules::RuleKind kind = *rule.kind;
    if (auto* pool = std::get_if<rules::Pool>(&kind)) {
      if (const auto fits = check_fit(*pool, reaction); !fits) {
        return forward_error(fits);
      }
      pool->policy.guards.push_back(
          {std::string(offered_load),
           {.promql = reaction.offered, .screen = {.highest = most_requests_a_second}}});
    }
    changed.emplace_back(rules::make_rule(std::move(kind), rule.origin, rule.position)).id = rule.id;
  }
  return changed;
}

std::set<std::string> simulated_columns(const rules::Rules& all, const VllmReaction& reaction) {
  std::set<std::string> names;
  for (const rules::Rule& rule : all) {
    for (const rules::Signal& signal : rule.policy()->signals) {
      if (signal.saturation || reaction.signals.contains(signal.name)) {
        names.insert(lower_case(signal.name));
      }
      if (signal.saturation && signal.saturation->has_gateway_queue) {
        names.emplace(rules::Saturation::gateway_queue);
      }
    }
  }
  return names;
}

VllmPool::VllmPool(const rules::Pool& pool, RecordedLoad::Settings settings, const VllmReaction& reaction)
    : pool_(pool),
      reaction_(reaction),
      scrape_interval_(reaction.scrape_interval.value_or(
          pool.policy.signals.front().query.scrape_interval.value_or(pool.policy.interval))),
      service_(reaction) {
  for (const rules::Variant& variant : pool.variants) {
    const Replicas least = variant.policy.bounds.base.min;
    const Replicas count = workloads_.empty() ? settings.start.value_or(least) : least;
    workloads_.emplace_back(std::min(count, most_vllm_replicas), settings.startup);
  }
}

std::unique_ptr<WorkloadModel> VllmPool::model_of(const TargetId& variant) {
  const auto place =
      std::ranges::find(pool_.variants, variant, &rules::Variant::target) - pool_.variants.begin();
  return std::make_unique<SimulatedVariant>(workloads_.at(static_cast<std::size_t>(place)));
}

void VllmPool::follow_counts(Instant now) {
  for (std::size_t index = 0; index < workloads_.size(); ++index) {
    const auto speed = reaction_.speeds.find(pool_.variants[index].target.name);
    workloads_[index].advance(now);
    service_.set_ready(index, workloads_[index].ready(), speed != reaction_.speeds.end() ? speed->second : 1);
  }
  std::erase_if(scraped_, [&](const auto& entry) {
    return std::ranges::count(service_.pods(), entry.first, &VllmService::Pod::number) == 0;
  });
  // Prometheus spreads its targets over the scrape interval.
  for (const VllmService::Pod& pod : service_.pods()) {
    const double phase = std::fmod(pod.number * std::numbers::phi, 1);
    scraped_.try_emplace(pod.number,
                         Scraped{pod.variant, now + std::chrono::ceil<Duration>(phase * scrape_interval_)});
  }
}

void VllmPool::run_until(Instant time) {
  const auto due_of = [](const auto& entry) { return entry.second.due; };
  for (auto next = std::ranges::min_element(scraped_, {}, due_of);
       next != scraped_.end() && next->second.due <= time;
       next = std::ranges::min_element(scraped_, {}, due_of)) {
    Scraped& pod = next->second;
    service_.run_until(pod.due - *start_, load_);
    const VllmMetrics metrics =
        std::ranges::find(service_.pods(), next->first, &VllmService::Pod::number)->replica.metrics();
    for (const auto& [series, value] : {std::pair(&pod.kv, metrics.kv),
                                        {&pod.waiting, metrics.waiting},
                                        {&pod.running, metrics.running},
                                        {&pod.prompt, metrics.prompt_tokens},
                                        {&pod.generated, metrics.generated_tokens},
                                        {&pod.finished, metrics.finished}}) {
      series->add(pod.due, value, samples_in_a_peak * ScrapedSeries::lookback);
    }
    pod.due += scrape_interval_;
  }
  service_.run_until(time - *start_, load_);
}

rules::Answer VllmPool::pod_readings(Instant now) const {
  namespace reading = rules::pod_reading;
  const rules::Signal& signal = pool_.policy.signals.front();
  const Duration peak = samples_in_a_peak * signal.query.scrape_interval.value_or(pool_.policy.interval);
  rules::Answer::Builder answer;
  for (const auto& [number, pod] : scraped_) {
    const rules::Variant& variant = pool_.variants[pod.variant];
    Labels labels{{"pod", fmt::format("{}-{}", variant.workload_name(), number)}};
    if (signal.saturation->variant_label) {
      labels[*signal.saturation->variant_label] = variant.target.name;
    }
    for (const auto& [tag, value] : {std::pair(reading::kv, pod.kv.last(now)),
                                     {reading::kv_peak, pod.kv.highest(now, peak)},
                                     {reading::waiting, pod.waiting.last(now)},
                                     {reading::waiting_peak, pod.waiting.highest(now, peak)},
                                     {reading::running, pod.running.last(now)},
                                     {reading::prompt, pod.prompt.irate(now)},
                                     {reading::generated, pod.generated.irate(now)},
                                     {reading::finished, pod.finished.irate(now)}}) {
      labels[std::string(reading::label)] = tag;
      if (value) {
        answer.add_series(pack_labels(labels), *value);
      }
    }
  }
  return std::move(answer).build();
}

rules::Answer VllmPool::total(const rules::Query& query, VllmMeasure measure, Instant now) const {
  const auto rate = [&](const ScrapedSeries& series) {
    return (query.range > Duration::zero() ? series.rate(now, query.range) : series.irate(now)).value_or(0);
  };
  double sum = 0;
  for (const Scraped& pod : std::views::values(scraped_)) {
    sum += measure == VllmMeasure::tokens ? rate(pod.prompt) + rate(pod.generated)
                                          : pod.waiting.last(now).value_or(0);
  }
  return rules::Answer(sum);
}

// Through a gap in the offered load, its last value stands.
void VllmPool::answer(rules::Answers& answers, Moment now) {
  const rules::ScalingPolicy& policy = pool_.policy;
  if (now_ != now.steady) {
    start_ = start_.value_or(now.steady);
    follow_counts(now_.value_or(now.steady));
    run_until(now.steady);
    follow_counts(now_.emplace(now.steady));
    const rules::Observer recorded(policy, answers, now, rules::CountSource::live);
    load_ = recorded.measure(policy.guards.back().query, pool_.id, nullptr).verdict.value_or(load_);
    answers_.clear();
    answers_.emplace(policy.guards.back().query.slot, rules::Answer(load_));
    for (const rules::Signal& signal : policy.signals) {
      if (const auto named = reaction_.signals.find(signal.name); signal.saturation) {
        answers_.emplace(signal.query.slot, pod_readings(now.steady));
      } else if (named != reaction_.signals.end()) {
        answers_.emplace(signal.query.slot, total(signal.query, named->second, now.steady));
      }
      if (signal.saturation && signal.saturation->has_gateway_queue) {
        answers_.emplace(policy.guards.front().query.slot, rules::Answer(service_.at_gateway()));
      }
    }
  }
  for (const auto& [slot, answer] : answers_) {
    answers.set(slot, {&answer});
  }
}

}  // namespace trimtab::replay
