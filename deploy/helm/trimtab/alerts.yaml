# Each has a section in docs/troubleshooting.md. Those about a target fire once, however many instances there are.
groups:
  - name: trimtab
    rules:
      - alert: TrimtabLoopStalled
        # A minute is for the scrape. Before the first cycle has ended, both gauges are 0.
        expr: time() - trimtab_last_cycle_timestamp_seconds > 3 * (trimtab_interval_seconds > 0) + 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has stopped deciding."
      - alert: TrimtabAbsent
        expr: absent(trimtab_cycles_total)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No instance of Trimtab is being scraped.
      - alert: TrimtabBreakerOpen
        expr: max by (target_namespace, target) (trimtab_breaker_state) >= 2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.target_namespace }}/{{ $labels.target }} has bad data."
      - alert: TrimtabDesiredNotFollowed
        # An HPA ignores up to 10%, and keeps one replica. A write that is tried again is `writing` for a moment.
        expr: |-
          min by (target_namespace, target) (
            abs(trimtab_desired_replicas - trimtab_current_replicas) / clamp_min(trimtab_current_replicas, 1)
            unless (trimtab_desired_replicas == 0 and trimtab_current_replicas == 1)
          ) > 0.1
          unless on (target_namespace, target) trimtab_decision_info{reason="parked"}
          unless on (target_namespace, target) trimtab_shadow
          or max by (target_namespace, target) (
            max_over_time(trimtab_write_info{reason=~"failed|no_lease|unknown"}[2m])
          )
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.target_namespace }}/{{ $labels.target }} does not have its desired count."
      - alert: TrimtabAtMaximum
        expr: |-
          max by (target_namespace, target) (
            trimtab_recommended_replicas > (trimtab_max_replicas > 0)
            or trimtab_pool_decision_info{reason="max_replicas"}
          )
          unless on (target_namespace, target) (trimtab_shadow or trimtab_pinned_replicas)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.target_namespace }}/{{ $labels.target }} needs more than its maximum."
      - alert: TrimtabContested
        # Between two contests, a write is allowed again.
        expr: |-
          max by (target_namespace, target) (max_over_time(trimtab_write_info{reason=~"contested|other_hpa"}[5m]))
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Something else scales {{ $labels.target_namespace }}/{{ $labels.target }}."
      - alert: TrimtabFleetUnknown
        expr: trimtab_fleet_unknown == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot list the targets of the fleet at {{ $labels.fleet }}."
      - alert: TrimtabReloadFailed
        expr: trimtab_config_last_reload_successful == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has refused its configuration."
      - alert: TrimtabSourceOverloaded
        expr: rate(trimtab_query_errors_total{fault="skipped"}[5m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} skips queries, because a source cannot answer them all."
      - alert: TrimtabAutoscalerNotReady
        expr: max(trimtab_autoscalers{ready="false"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Autoscalers that are not ready: {{ $value }}."
      - alert: TrimtabPinnedForLong
        expr: max by (target_namespace, target) (trimtab_pinned_replicas)
        for: 12h
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.target_namespace }}/{{ $labels.target }} has been pinned for 12 hours."
      - alert: TrimtabBudgetExhausted
        expr: |-
          max by (target_namespace, target, budget) (trimtab_budget_cut_replicas) > 0
          unless on (target_namespace, target) trimtab_shadow
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The budget {{ $labels.budget }} withholds replicas from {{ $labels.target_namespace }}/{{ $labels.target }}."
      - alert: TrimtabReplicasUnobtainable
        expr: max by (target_namespace, target) (trimtab_unobtainable_replicas) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.target_namespace }}/{{ $labels.target }} cannot get all of its replicas."
      - alert: TrimtabRemoteWriteBehind
        expr: sum without (result) (rate(trimtab_remote_write_samples_total{result="retried"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps having to send samples to {{ $labels.receiver }} again."
      - alert: TrimtabRemoteWriteLosingSamples
        expr: sum without (result) (rate(trimtab_remote_write_samples_total{result=~"refused|dropped"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} loses samples on the way to {{ $labels.receiver }}."
