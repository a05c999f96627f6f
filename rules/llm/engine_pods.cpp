#include "rules/llm/engine_pods.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <string>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::rules {
namespace {

/// A cache is at most full. Far above that, the value is a percentage or nonsense.
constexpr double highest_kv = 2;
constexpr double most_requests = 1e9;
constexpr double most_tokens = 1e15;
constexpr std::size_t most_values_named = 5;

using PodValues = std::map<std::string, double, std::less<>>;

std::map<Labels, PodValues> values_by_pod(const Answer& answer) {
  std::map<Labels, PodValues> pods;
  for (std::size_t index = 0; index < answer.series_count(); ++index) {
    const auto [labels, values] = answer.series(index);
    Labels identity = unpack_labels(labels);
    if (const auto reading = identity.extract(std::string(pod_reading::label))) {
      pods[identity][reading.mapped()] = values.front();
    }
  }
  // A pod that has gone still has a peak and rates, but no present value.
  std::erase_if(pods, [](const auto& entry) { return !entry.second.contains(pod_reading::kv); });
  return pods;
}

// A range that is shorter than the scrape interval often has no sample, and then the present value is the
// peak.
tl::expected<EnginePod, Fault> pod_from(const PodValues& values) {
  const auto value_or = [&](std::string_view reading, double otherwise) {
    const auto found = values.find(reading);
    return found != values.end() ? found->second : otherwise;
  };
  const auto if_sound = [&](std::string_view reading, double highest) {
    const double value = value_or(reading, NAN);
    return value >= 0 && value <= highest ? std::optional(value) : std::nullopt;
  };
  EnginePod pod{.now = {value_or(pod_reading::kv, 0), value_or(pod_reading::waiting, 0)},
                .running = if_sound(pod_reading::running, most_requests).value_or(0),
                .finished = if_sound(pod_reading::finished, most_requests).value_or(0)};
  pod.peak = {value_or(pod_reading::kv_peak, pod.now.kv),
              value_or(pod_reading::waiting_peak, pod.now.waiting)};
  const auto prompt = if_sound(pod_reading::prompt, most_tokens);
  if (const auto generated = if_sound(pod_reading::generated, most_tokens); prompt || generated) {
    pod.generated = generated.value_or(0);
    pod.tokens = prompt.value_or(0) + pod.generated;
  }
  for (const EnginePod::Load& load : {pod.now, pod.peak}) {
    for (const auto& [value, highest] : {std::pair(load.kv, highest_kv), {load.waiting, most_requests}}) {
      if (const auto verdict = breaker::judge(std::array{value}, {.highest = highest}); !verdict) {
        return tl::unexpected(verdict.error());
      }
    }
  }
  return pod;
}

/// The variant that a label names or, without one, the one whose name is the longest start of the pod's.
std::optional<std::size_t> variant_of(const Labels& labels, const Saturation& settings,
                                      std::span<const Variant> variants) {
  if (variants.size() == 1 && !settings.variant_label) {
    return 0;
  }
  const auto label = labels.find(settings.variant_label.value_or("pod"));
  std::optional<std::size_t> found;
  for (std::size_t index = 0; label != labels.end() && index < variants.size(); ++index) {
    const Variant& variant = variants[index];
    if (settings.variant_label
            ? label->second == variant.target.name || label->second == variant.workload_name()
            : label->second.starts_with(variant.workload_name() + '-') &&
                  (!found || variants[*found].workload_name().size() < variant.workload_name().size())) {
      found = index;
    }
  }
  return found;
}

std::string labels_on_offer(const Answer& answer) {
  std::map<std::string, std::set<std::string>> offered;
  for (std::size_t index = 0; index < answer.series_count(); ++index) {
    const Labels labels = unpack_labels(answer.series(index).labels);
    const auto reading = labels.find(std::string(pod_reading::label));
    for (const auto& [name, value] : labels) {
      if (reading != labels.end() && reading->second == pod_reading::offered && name != pod_reading::label &&
          name != "__name__" && offered[name].size() < most_values_named) {
        offered[name].insert(quote(value));
      }
    }
  }
  std::vector<std::string> parts;
  parts.reserve(offered.size());
  for (const auto& [name, values] : offered) {
    parts.push_back(fmt::format("{}={}", name, join(std::vector(values.begin(), values.end()), "|")));
  }
  return printable(join(parts, ", "), 1000);
}

Fault no_series(const Answer& answer, const Saturation& settings) {
  const std::string offered = labels_on_offer(answer);
  return {FaultKind::empty,
          offered.empty()
              ? fmt::format("no pod has a series for its KV cache, which is {}", settings.kv_series)
              : fmt::format("the selector of {} matches nothing; there are series with {}",
                            settings.kv_series, offered)};
}

tl::expected<std::vector<VariantPods>, Fault> sort_pods(const Answer& answer, const Saturation& settings,
                                                        std::span<const Variant> variants) {
  std::vector<VariantPods> by_variant(variants.size());
  std::optional<Fault> fault;
  bool has_one = false;
  for (const auto& [labels, values] : values_by_pod(answer)) {
    const auto variant = variant_of(labels, settings, variants);
    if (!variant) {
      fault = {FaultKind::ambiguous, fmt::format("no pod has a label {} that identifies its variant",
                                                 quote(settings.variant_label.value_or("pod")))};
    } else if (const auto pod = pod_from(values)) {
      by_variant[*variant].pods.push_back(*pod);
      has_one = true;
    } else {
      fault = pod.error();
    }
  }
  if (!has_one) {
    return tl::unexpected(fault ? *fault : no_series(answer, settings));
  }
  return by_variant;
}

/// More series than ready pods are from pods that have gone, or are going. Their load has moved on.
void keep_ready(VariantPods& own, std::int64_t ready) {
  if (std::ssize(own.pods) > ready) {
    std::ranges::stable_sort(own.pods, std::greater(),
                             [](const EnginePod& pod) { return std::pair(pod.now.kv, pod.now.waiting); });
    own.pods.resize(static_cast<std::size_t>(ready));
  }
  own.silent = static_cast<double>(ready - std::ssize(own.pods));
}

}  // namespace

tl::expected<std::vector<VariantPods>, Fault> read_engine_pods(const Answer& answer,
                                                               const Saturation& settings,
                                                               std::span<const Variant> variants,
                                                               std::span<const VariantFacts> facts) {
  auto by_variant =
      answer.failure() ? tl::unexpected(*answer.failure()) : sort_pods(answer, settings, variants);
  if (!by_variant) {
    return by_variant;
  }
  for (std::size_t index = 0; index < facts.size(); ++index) {
    keep_ready((*by_variant)[index], std::int64_t{facts[index].ready} * settings.pods_per_replica);
    (*by_variant)[index].size = facts[index].size / settings.pods_per_replica;
  }
  if (std::ranges::all_of(*by_variant, [](const VariantPods& own) { return own.pods.empty(); })) {
    return make_fault(FaultKind::empty, "no ready pod has a series");
  }
  return by_variant;
}

}  // namespace trimtab::rules
