#pragma once

#include <string_view>

/// Names that the gauges, the external metrics API, the manifests and the reading of history have to agree
/// on.
namespace trimtab {

inline constexpr std::string_view desired_metric = "trimtab_desired_replicas";
inline constexpr std::string_view current_metric = "trimtab_current_replicas";
inline constexpr std::string_view ready_metric = "trimtab_ready_replicas";
inline constexpr std::string_view breaker_state_metric = "trimtab_breaker_state";
inline constexpr std::string_view replica_capacity_metric = "trimtab_replica_capacity_tokens_per_second";
inline constexpr std::string_view signal_value_metric = "trimtab_signal_value";
inline constexpr std::string_view forecast_load_metric = "trimtab_forecast_load_replicas";
inline constexpr std::string_view forecast_peak_metric = "trimtab_forecast_peak_replicas";
inline constexpr std::string_view forecast_margin_metric = "trimtab_forecast_margin_replicas";
inline constexpr std::string_view forecast_startup_metric = "trimtab_forecast_startup_seconds";
inline constexpr std::string_view pool_desired_metric = "trimtab_pool_desired_capacity";
inline constexpr std::string_view pool_current_metric = "trimtab_pool_current_capacity";
inline constexpr std::string_view pool_ready_metric = "trimtab_pool_ready_capacity";
inline constexpr std::string_view pool_signal_value_metric = "trimtab_pool_signal_value";
inline constexpr std::string_view pool_forecast_load_metric = "trimtab_pool_forecast_load_capacity";
inline constexpr std::string_view pool_forecast_peak_metric = "trimtab_pool_forecast_peak_capacity";
inline constexpr std::string_view pool_forecast_margin_metric = "trimtab_pool_forecast_margin_capacity";
inline constexpr std::string_view pool_forecast_startup_metric = "trimtab_pool_forecast_startup_seconds";
inline constexpr std::string_view decision_metric = "trimtab_decision_info";
inline constexpr std::string_view pinned_metric = "trimtab_pinned_replicas";
inline constexpr std::string_view frozen_metric = "trimtab_frozen_until_timestamp_seconds";
inline constexpr std::string_view pool_decision_metric = "trimtab_pool_decision_info";
inline constexpr std::string_view last_cycle_metric = "trimtab_last_cycle_timestamp_seconds";
inline constexpr std::string_view process_start_metric = "process_start_time_seconds";
inline constexpr std::string_view target_label = "target";
inline constexpr std::string_view namespace_label = "target_namespace";
/// Of llm-d's gauges, whose names start with one of `export.compat`.
inline constexpr std::string_view variant_label = "variant_name";
inline constexpr std::string_view desired_suffix = "_desired_replicas";
/// Those that `import` and `explain --at` write for the engine to read.
inline constexpr const char* pin_annotation = "trimtab/pin";
inline constexpr const char* pin_until_annotation = "trimtab/pin-until";
inline constexpr const char* paused_annotation = "trimtab/paused";
/// Under which Kubernetes records Trimtab's writes.
inline constexpr std::string_view field_manager = "trimtab";

/// Of the custom resource.
inline constexpr std::string_view autoscaler_group = "trimtab.dev";
inline constexpr std::string_view autoscaler_version = "v1alpha1";
inline constexpr std::string_view autoscaler_kind = "Autoscaler";
inline constexpr std::string_view autoscaler_plural = "autoscalers";

}  // namespace trimtab
