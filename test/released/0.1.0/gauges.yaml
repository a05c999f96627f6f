# Every metric, with its type, its labels and their values. queue_depth stands for a record.
trimtab_desired_replicas:
  type: gauge
  labels: [target, target_namespace]
trimtab_current_replicas:
  type: gauge
  labels: [target, target_namespace]
trimtab_desired_ratio:
  type: gauge
  labels: [target, target_namespace]
trimtab_recommended_replicas:
  type: gauge
  labels: [target, target_namespace]
trimtab_min_replicas:
  type: gauge
  labels: [target, target_namespace]
trimtab_max_replicas:
  type: gauge
  labels: [target, target_namespace]
trimtab_breaker_state:
  type: gauge
  labels: [target, target_namespace]
trimtab_decision_info:
  type: gauge
  labels: [target, target_namespace, action, reason]
  values:
    action: [up, down, no_change]
    reason: [signal, tolerance, missing_pods, activity, idle, no_signal, starting, scale_down_window, scale_up_window,
      rate_limit, breaker_hold, breaker_max, breaker_fallback, breaker_webhook, recovery_hold, rollout, idle_wait,
      min_replicas, max_replicas, parked, paused, at_least, standing_in, awaiting_ready, current_unknown]
trimtab_scale_down_deferred:
  type: gauge
  labels: [target, target_namespace]
trimtab_signal_value:
  type: gauge
  labels: [target, target_namespace, signal]
trimtab_signal_degraded:
  type: gauge
  labels: [target, target_namespace, signal]
trimtab_signal_faults_total:
  type: counter
  labels: [target, target_namespace, signal, fault]
  values:
    fault: [unreachable, query_error, partial, empty, ambiguous, nan, infinite, out_of_range, stale, jump, guard]
trimtab_replica_changes_total:
  type: counter
  labels: [target, target_namespace, direction, cause]
  values:
    direction: [up, down]
    cause: [decision, drift]
trimtab_unobtainable_replicas:
  type: gauge
  labels: [target, target_namespace]
trimtab_annotation_errors:
  type: gauge
  labels: [target, target_namespace]
trimtab_write_info:
  type: gauge
  labels: [target, target_namespace, reason]
  values:
    reason: [in_sync, writing, failed, standby, no_lease, unknown, paused, parked, held, own_hpa, other_hpa, contested]
trimtab_writes_total:
  type: counter
  labels: [target, target_namespace]
trimtab_write_conflicts_total:
  type: counter
  labels: [target, target_namespace]
trimtab_write_errors_total:
  type: counter
  labels: [target, target_namespace, reason]
  values:
    reason: [forbidden, not_found, conflict, throttled, refused, unreachable]
trimtab_writes_overwritten_total:
  type: counter
  labels: [target, target_namespace]
trimtab_writes_withheld_total:
  type: counter
  labels: [target, target_namespace, reason]
trimtab_pool_desired_capacity:
  type: gauge
  labels: [target, target_namespace]
trimtab_pool_current_capacity:
  type: gauge
  labels: [target, target_namespace]
trimtab_pool_ready_capacity:
  type: gauge
  labels: [target, target_namespace]
trimtab_pool_cost:
  type: gauge
  labels: [target, target_namespace]
trimtab_pool_decision_info:
  type: gauge
  labels: [target, target_namespace, action, reason]
trimtab_pool_signal_value:
  type: gauge
  labels: [target, target_namespace, signal]
trimtab_pool_signal_degraded:
  type: gauge
  labels: [target, target_namespace, signal]
trimtab_pool_signal_faults_total:
  type: counter
  labels: [target, target_namespace, signal, fault]
trimtab_record_age_seconds:
  type: gauge
  labels: [record]
trimtab_record_faults_total:
  type: counter
  labels: [record, fault]
trimtab_cycles_total: {type: counter}
trimtab_last_cycle_timestamp_seconds: {type: gauge}
trimtab_interval_seconds: {type: gauge}
trimtab_cycle_duration_seconds: {type: histogram}
trimtab_queries_total: {type: counter}
trimtab_query_errors_total:
  type: counter
  labels: [fault]
  values:
    fault: [unreachable, query_error, partial]
trimtab_query_failovers_total: {type: counter}
trimtab_query_duration_seconds: {type: histogram}
trimtab_targets: {type: gauge}
trimtab_targets_refused: {type: gauge}
trimtab_target_clashes: {type: gauge}
trimtab_config_last_reload_successful: {type: gauge}
trimtab_external_metrics_requests_total:
  type: counter
  labels: [code]
trimtab_webhook_requests_total:
  type: counter
  labels: [result]
  values:
    result: [success, error]
trimtab_leader: {type: gauge}
trimtab_watch_errors_total:
  type: counter
  labels: [kind]
trimtab_events_total:
  type: counter
  labels: [result]
  values:
    result: [sent, error]
trimtab_log_lines_dropped_total: {type: counter}
trimtab_build_info:
  type: gauge
  labels: [version]
process_cpu_seconds_total: {type: counter}
process_resident_memory_bytes: {type: gauge}
process_start_time_seconds: {type: gauge}
inferno_desired_replicas:
  type: gauge
  labels: [variant_name, namespace, accelerator_type]
inferno_current_replicas:
  type: gauge
  labels: [variant_name, namespace, accelerator_type]
inferno_desired_ratio:
  type: gauge
  labels: [variant_name, namespace, accelerator_type]
inferno_replica_scaling_total:
  type: counter
  labels: [variant_name, namespace, direction, reason]
wva_desired_replicas:
  type: gauge
  labels: [variant_name, namespace, accelerator_type]
wva_current_replicas:
  type: gauge
  labels: [variant_name, namespace, accelerator_type]
wva_desired_ratio:
  type: gauge
  labels: [variant_name, namespace, accelerator_type]
wva_replica_scaling_total:
  type: counter
  labels: [variant_name, namespace, direction, reason]
queue_depth:
  type: gauge
  labels: [queue]
