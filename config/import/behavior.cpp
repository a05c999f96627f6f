#include "config/import/behavior.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr double hpa_tolerance = 0.1;
constexpr double hpa_period = 15;
constexpr double hpa_down_window = 300;

void add_policy(Draft& shaping, std::string_view unit, double amount, double seconds) {
  Draft& policy = shaping.list("policies").parts.emplace_back();
  policy.set(unit, amount);
  policy.set("period", seconds_as_duration(std::max(seconds, 1.0)));
}

void import_policies(const Fields& policies, bool is_up, Draft& shaping) {
  for (const Fields& policy : policies.items()) {
    const std::string type = policy["type"].text();
    const std::optional<double> amount = policy["value"].number();
    const double seconds = policy["periodSeconds"].number().value_or(hpa_period);
    if (amount && type == "Pods") {
      add_policy(shaping, "replicas", *amount, seconds);
    } else if (amount && type == "Percent") {
      add_policy(shaping, "percent", is_up ? *amount : std::min(*amount, 100.0), seconds);
    } else {
      shaping.note(fmt::format("`{}` is left out: it needs a `value`, and the `type` Pods or Percent.",
                               policy.path()));
    }
  }
}

// The HPA's defaults are written out, since the administrator's may differ from them.
Draft import_direction(const Fields& rules, bool is_up) {
  Draft shaping{is_up ? "scale_up" : "scale_down"};
  shaping.set("tolerance", rules["tolerance"].number().value_or(hpa_tolerance));
  shaping.set("window", seconds_as_duration(rules["stabilizationWindowSeconds"].number().value_or(
                            is_up ? 0 : hpa_down_window)));
  shaping.set("select", rules["selectPolicy"].exists() ? lower_case(rules["selectPolicy"].text()) : "max");
  import_policies(rules["policies"], is_up, shaping);
  if (shaping.find("policies") == nullptr) {
    if (is_up) {
      add_policy(shaping, "replicas", 4, hpa_period);
    }
    add_policy(shaping, "percent", 100, hpa_period);
  }
  return shaping;
}

}  // namespace

void import_behavior(const Fields& behavior, Draft& spec) {
  Draft& up = spec.parts.emplace_back(import_direction(behavior["scaleUp"], true));
  if (!behavior.exists()) {
    up.note(
        "These are an HPA's usual limits. One without any `behavior` is a little slower below four "
        "replicas.");
  }
  spec.parts.push_back(import_direction(behavior["scaleDown"], false));
}

}  // namespace trimtab::config
