rule_files: [../deploy/helm/trimtab/alerts.yaml]
tests:
  - name: a loop that stops, beside one with a long interval and one that has just started
    interval: 1m
    input_series:
      - {series: 'trimtab_last_cycle_timestamp_seconds{instance="a"}', values: 0+60x10 600x20}
      - {series: 'trimtab_interval_seconds{instance="a"}', values: 15x30}
      - {series: 'trimtab_last_cycle_timestamp_seconds{instance="b"}', values: 0x30}
      - {series: 'trimtab_interval_seconds{instance="b"}', values: 3600x30}
      - {series: 'trimtab_last_cycle_timestamp_seconds{instance="c"}', values: 0x30}
      - {series: 'trimtab_interval_seconds{instance="c"}', values: 0x30}
    alert_rule_test:
      - {alertname: TrimtabLoopStalled, eval_time: 10m}
      - alertname: TrimtabLoopStalled
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: a has stopped deciding.}

  - name: no instance is left
    interval: 1m
    input_series:
      - {series: 'trimtab_cycles_total', values: 1+4x10 stale}
    alert_rule_test:
      - {alertname: TrimtabAbsent, eval_time: 10m}
      - alertname: TrimtabAbsent
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No instance of Trimtab is being scraped.}

  - name: a breaker that stays open, beside one that is only suspect
    interval: 1m
    input_series:
      - {series: 'trimtab_breaker_state{target="web",target_namespace="shop",instance="a"}', values: 2x9 3 2x20}
      - {series: 'trimtab_breaker_state{target="web",target_namespace="shop",instance="b"}', values: 2x30}
      - {series: 'trimtab_breaker_state{target="api",target_namespace="shop",instance="a"}', values: 1x30}
    alert_rule_test:
      - {alertname: TrimtabBreakerOpen, eval_time: 14m}
      - alertname: TrimtabBreakerOpen
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, target: web, target_namespace: shop}
            exp_annotations: {summary: shop/web has bad data.}

  - name: a count that is not followed, beside the dead band, an HPA's last replica, a shadow and a parked workload
    interval: 1m
    input_series:
      - {series: 'trimtab_desired_replicas{target="web",target_namespace="shop",instance="a"}', values: 9x30}
      - {series: 'trimtab_current_replicas{target="web",target_namespace="shop",instance="a"}', values: 4x30}
      - {series: 'trimtab_desired_replicas{target="band",target_namespace="shop",instance="a"}', values: 22x30}
      - {series: 'trimtab_current_replicas{target="band",target_namespace="shop",instance="a"}', values: 20x30}
      - {series: 'trimtab_desired_replicas{target="idle",target_namespace="shop",instance="a"}', values: 0x30}
      - {series: 'trimtab_current_replicas{target="idle",target_namespace="shop",instance="a"}', values: 1x30}
      - {series: 'trimtab_desired_replicas{target="shadow",target_namespace="shop",instance="a"}', values: 9x30}
      - {series: 'trimtab_current_replicas{target="shadow",target_namespace="shop",instance="a"}', values: 4x30}
      - {series: 'trimtab_shadow{target="shadow",target_namespace="shop",instance="a"}', values: 1x30}
      - {series: 'trimtab_desired_replicas{target="parked",target_namespace="shop",instance="a"}', values: 3x30}
      - {series: 'trimtab_current_replicas{target="parked",target_namespace="shop",instance="a"}', values: 0x30}
      - {series: 'trimtab_decision_info{target="parked",target_namespace="shop",instance="a",reason="parked"}', values: 1x30}
    alert_rule_test:
      - {alertname: TrimtabDesiredNotFollowed, eval_time: 14m}
      - alertname: TrimtabDesiredNotFollowed
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, target: web, target_namespace: shop}
            exp_annotations: {summary: shop/web does not have its desired count.}

  - name: writes fail within the dead band, beside one that failed for a while
    interval: 1m
    input_series:
      - {series: 'trimtab_write_info{target="web",target_namespace="shop",instance="a",reason="failed"}', values: 1x7 stale 1x20}
      - {series: 'trimtab_write_info{target="api",target_namespace="shop",instance="a",reason="failed"}', values: 1x7 stale}
    alert_rule_test:
      - alertname: TrimtabDesiredNotFollowed
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, target: web, target_namespace: shop}
            exp_annotations: {summary: shop/web does not have its desired count.}

  - name: more is wanted than the maximum, beside just enough, a pin and a ceiling of zero
    interval: 1m
    input_series:
      - {series: 'trimtab_recommended_replicas{target="web",target_namespace="shop",instance="a"}', values: 25x30}
      - {series: 'trimtab_max_replicas{target="web",target_namespace="shop",instance="a"}', values: 20x30}
      - {series: 'trimtab_recommended_replicas{target="pinned",target_namespace="shop",instance="a"}', values: 25x30}
      - {series: 'trimtab_max_replicas{target="pinned",target_namespace="shop",instance="a"}', values: 3x30}
      - {series: 'trimtab_pinned_replicas{target="pinned",target_namespace="shop",instance="a"}', values: 3x30}
      - {series: 'trimtab_recommended_replicas{target="full",target_namespace="shop",instance="a"}', values: 20x30}
      - {series: 'trimtab_max_replicas{target="full",target_namespace="shop",instance="a"}', values: 20x30}
      - {series: 'trimtab_recommended_replicas{target="drained",target_namespace="shop",instance="a"}', values: 1x30}
      - {series: 'trimtab_max_replicas{target="drained",target_namespace="shop",instance="a"}', values: 0x30}
    alert_rule_test:
      - {alertname: TrimtabAtMaximum, eval_time: 14m}
      - alertname: TrimtabAtMaximum
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, target: web, target_namespace: shop}
            exp_annotations: {summary: shop/web needs more than its maximum.}

  - name: a pool at its maximum
    interval: 1m
    input_series:
      - {series: 'trimtab_pool_decision_info{target="web",target_namespace="shop",instance="a",reason="max_replicas"}', values: 1x30}
    alert_rule_test:
      - {alertname: TrimtabAtMaximum, eval_time: 14m}
      - alertname: TrimtabAtMaximum
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, target: web, target_namespace: shop}
            exp_annotations: {summary: shop/web needs more than its maximum.}

  - name: a contest begins
    interval: 1m
    input_series:
      - {series: 'trimtab_write_info{target="web",target_namespace="shop",instance="a",reason="in_sync"}', values: 1x5 stale}
      - {series: 'trimtab_write_info{target="web",target_namespace="shop",instance="a",reason="contested"}', values: _x6 1x10}
    alert_rule_test:
      - {alertname: TrimtabContested, eval_time: 5m}
      - alertname: TrimtabContested
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, target: web, target_namespace: shop}
            exp_annotations: {summary: Something else scales shop/web.}

  - name: a fleet has never been listed
    interval: 1m
    input_series:
      - {series: 'trimtab_fleet_unknown{instance="a",fleet="trimtab.toml:7"}', values: 1x10}
    alert_rule_test:
      - {alertname: TrimtabFleetUnknown, eval_time: 4m}
      - alertname: TrimtabFleetUnknown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, fleet: "trimtab.toml:7"}
            exp_annotations: {summary: "a cannot list the targets of the fleet at trimtab.toml:7."}

  - name: a bad file stays
    interval: 1m
    input_series:
      - {series: 'trimtab_config_last_reload_successful{instance="a"}', values: 1x9 0x10}
    alert_rule_test:
      - {alertname: TrimtabReloadFailed, eval_time: 9m}
      - alertname: TrimtabReloadFailed
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a has refused its configuration.}

  - name: queries keep being skipped, beside an instance that skipped some once
    interval: 1m
    input_series:
      - {series: 'trimtab_query_errors_total{instance="a",fault="skipped"}', values: 0+5x30}
      - {series: 'trimtab_query_errors_total{instance="b",fault="skipped"}', values: 0 9x30}
      - {series: 'trimtab_query_errors_total{instance="b",fault="unreachable"}', values: 0+5x30}
    alert_rule_test:
      - {alertname: TrimtabSourceOverloaded, eval_time: 14m}
      - alertname: TrimtabSourceOverloaded
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, fault: skipped}
            exp_annotations: {summary: "a skips queries, because a source cannot answer them all."}

  - name: two instances see the same Autoscalers that are not ready
    interval: 1m
    input_series:
      - {series: 'trimtab_autoscalers{instance="a",ready="false"}', values: 0x9 2x20}
      - {series: 'trimtab_autoscalers{instance="b",ready="false"}', values: 0x9 2x20}
      - {series: 'trimtab_autoscalers{instance="a",ready="true"}', values: 7x30}
    alert_rule_test:
      - {alertname: TrimtabAutoscalerNotReady, eval_time: 20m}
      - alertname: TrimtabAutoscalerNotReady
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Autoscalers that are not ready: 2."}

  - name: a pin at zero is forgotten, beside one that is removed
    interval: 4m
    input_series:
      - {series: 'trimtab_pinned_replicas{target="web",target_namespace="shop"}', values: 0x200}
      - {series: 'trimtab_pinned_replicas{target="api",target_namespace="shop"}', values: 9x30 stale}
    alert_rule_test:
      - {alertname: TrimtabPinnedForLong, eval_time: 11h}
      - alertname: TrimtabPinnedForLong
        eval_time: 13h
        exp_alerts:
          - exp_labels: {severity: info, target: web, target_namespace: shop}
            exp_annotations: {summary: "shop/web has been pinned for 12 hours."}

  - name: a budget stays short, beside a shadow and a member that has all it wants
    interval: 1m
    input_series:
      - {series: 'trimtab_budget_cut_replicas{target="web",target_namespace="shop",budget="h100"}', values: 2x30}
      - {series: 'trimtab_budget_cut_replicas{target="api",target_namespace="shop",budget="h100"}', values: 0x30}
      - {series: 'trimtab_budget_cut_replicas{target="new",target_namespace="shop",budget="h100"}', values: 2x30}
      - {series: 'trimtab_shadow{target="new",target_namespace="shop"}', values: 1x30}
    alert_rule_test:
      - {alertname: TrimtabBudgetExhausted, eval_time: 14m}
      - alertname: TrimtabBudgetExhausted
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, budget: h100, target: web, target_namespace: shop}
            exp_annotations: {summary: "The budget h100 withholds replicas from shop/web."}

  - name: a variant's pods stay pending
    interval: 1m
    input_series:
      - {series: 'trimtab_unobtainable_replicas{target="web",target_namespace="shop"}', values: 1x30}
      - {series: 'trimtab_unobtainable_replicas{target="api",target_namespace="shop"}', values: 0x30}
    alert_rule_test:
      - {alertname: TrimtabReplicasUnobtainable, eval_time: 14m}
      - alertname: TrimtabReplicasUnobtainable
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, target: web, target_namespace: shop}
            exp_annotations: {summary: "shop/web cannot get all of its replicas."}

  - name: a receiver stays away, beside one that was away for a minute
    interval: 1m
    input_series:
      - {series: 'trimtab_remote_write_samples_total{instance="a",receiver="far:443",result="retried"}', values: 0+100x30}
      - {series: 'trimtab_remote_write_samples_total{instance="a",receiver="near:9090",result="retried"}', values: 0 100x30}
      - {series: 'trimtab_remote_write_samples_total{instance="a",receiver="near:9090",result="sent"}', values: 0+100x30}
    alert_rule_test:
      - {alertname: TrimtabRemoteWriteBehind, eval_time: 14m}
      - alertname: TrimtabRemoteWriteBehind
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, receiver: "far:443"}
            exp_annotations: {summary: "a keeps having to send samples to far:443 again."}

  - name: a receiver refuses samples, beside one that refused a single request
    interval: 1m
    input_series:
      - {series: 'trimtab_remote_write_samples_total{instance="a",receiver="far:443",result="refused"}', values: 0+100x30}
      - {series: 'trimtab_remote_write_samples_total{instance="a",receiver="far:443",result="dropped"}', values: 0x30}
      - {series: 'trimtab_remote_write_samples_total{instance="a",receiver="near:9090",result="refused"}', values: 0 100x30}
    alert_rule_test:
      - {alertname: TrimtabRemoteWriteLosingSamples, eval_time: 9m}
      - alertname: TrimtabRemoteWriteLosingSamples
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, receiver: "far:443"}
            exp_annotations: {summary: "a loses samples on the way to far:443."}
