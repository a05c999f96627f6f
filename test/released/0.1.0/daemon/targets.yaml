# Reasons, faults, gauges, routes and the webhook, with a target for each thing that is to be seen.
steps:
  - answer:
      /hook: {replicas: 7}
      /api/v1/query:
        status: success
        warnings: [a store did not answer]
        data: {resultType: vector, result: [{metric: {}, value: [1, "400"]}]}
  - export:
      replicas: 2
      load: 400
      breaks: 400
      jumps: 400
      depth{queue="mail"}: 30
      member{app="first"}: 4
  - start: |
      interval = "500ms"
      log.format = "json"
      prometheus.url = "$prometheus"
      source.second.url = ["$dead", "$prometheus"]
      source.dead.url = "$dead"
      source.partial.url = "$stub"
      export.compat = ["inferno", "wva"]

      record = [{ name = "queue_depth", query = "depth", source = "second" }, { name = "broken", query = "breaks", reduce = "sum" }]

      [defaults]
      max = 20
      current = "4"
      scale_down.window = "0s"
      signal = [{ name = "load", query = "400", per_replica = 100 }]

      [[target]]
      name = "web"
      namespace = "shop"
      labels = { team = "payments" }
      current = "max(replicas)"
      rollout = "0"
      signal = [{ name = "load", query = "sum(load)", per_replica = 100, fallback = "400" }]

      [[target]]
      name = "tolerance"
      signal = [{ name = "load", query = "400", per_replica = 140 }]
      scale_down.tolerance = 0.5

      [[target]]
      name = "missing_pods"
      signal = [{ name = "load", query = "vector(1)", per_replica = 100, per_pod = true }]

      [[target]]
      name = "activity"
      min = 0
      current = "0"
      activity = "1"
      signal = [{ name = "load", query = "0", per_replica = 100 }]

      [[target]]
      name = "idle"
      min = 0
      current = "0"
      signal = [{ name = "load", query = "0", per_replica = 100 }]

      [[target]]
      name = "idle_wait"
      min = 0
      idle_after = "2m"
      signal = [{ name = "load", query = "0 * sum(load)", per_replica = 100 }]

      [[target]]
      name = "no_signal"
      signal = [{ name = "load", query = "nothing", per_replica = 100, optional = true }]

      [[target]]
      name = "rate_limit"
      current = "1"
      scale_up = { replicas = 1, period = "5s" }

      [[target]]
      name = "rollout"
      current = "8"
      rollout = "1"

      [[target]]
      name = "min_replicas"
      min = 6

      [[target]]
      name = "max_replicas"
      max = 3

      [[target]]
      name = "parked"
      current = "0"

      [[target]]
      name = "at_least"
      at_least = { of = "min_replicas", ratio = 2 }

      [[target]]
      name = "current_unknown"
      current = "nothing"

      [[target]]
      name = "breaker_hold"
      signal = [{ name = "load", query = "sum(breaks)", per_replica = 100 }]
      breaker.close_after = 1000

      [[target]]
      name = "breaker_max"
      signal = [{ name = "load", query = "NaN", per_replica = 100 }]
      breaker.action = "max"

      [[target]]
      name = "breaker_fallback"
      signal = [{ name = "load", query = "NaN", per_replica = 100 }]
      breaker = { action = "fallback", replicas = 9 }

      [[target]]
      name = "breaker_webhook"
      signal = [{ name = "load", query = "sum(breaks)", per_replica = 100 }]
      breaker = { action = "webhook", url = "$stub/hook" }

      [[target]]
      name = "jump"
      signal = [{ name = "load", query = "sum(jumps)", per_replica = 100, confirm = "1h" }]
      breaker.on = ["nan"]

      [[target]]
      name = "faults"
      breaker = { action = "webhook", url = "$dead" }
      guard = [{ name = "scraped", query = "0", below = 1 }, { name = "errors", query = "nothing", above = 1 }]
      signal = [
        { name = "a", per_replica = 100, query = "400", source = "dead" },
        { name = "b", per_replica = 100, query = "sum(" },
        { name = "c", per_replica = 100, query = "400", source = "partial" },
        { name = "d", per_replica = 100, query = "nothing" },
        { name = "e", per_replica = 100, query = '{__name__=~"load|jumps"}' },
        { name = "f", per_replica = 100, query = "NaN" },
        { name = "g", per_replica = 100, query = "Inf" },
        { name = "h", per_replica = 100, query = "400", valid = [0, 10] },
        { name = "i", per_replica = 100, query = "400", timestamp = "1" },
        { name = "j", per_replica = 100, query = "NaN", fallback = "400" },
      ]

      [[target]]
      each.name = "app"
      current = "member"

      [[target]]
      each.name = "app"
      current = "member"

      [[pool]]
      name = "model"
      labels = { team = "research" }
      pending_timeout = "1s"
      signal = [{ name = "load", query = "400", per_replica = 100, fallback = "400" }]
      variant = [
        { name = "stuck", current = "4", ready = "1", accelerator = "L40S" },
        { name = "standing_in", min = 0, current = "0", ready = "0", cost = 4, capacity = 3 },
      ]

      [[pool]]
      name = "swapping"
      variant = [
        { name = "new", min = 0, current = "0", ready = "0" },
        { name = "awaiting_ready", min = 0, current = "4", ready = "4", cost = 9 },
      ]

      [[pool]]
      name = "faulty"
      signal = [{ name = "load", query = "NaN", per_replica = 100 }]
      variant = [{ name = "only" }]
  - series:
      - trimtab_desired_replicas{target="web",target_namespace="shop",team="payments"} 4
      - trimtab_current_replicas{target="web"} 2
      - trimtab_desired_ratio{target="web"} 2
      - trimtab_recommended_replicas{target="web"} 4
      - trimtab_min_replicas{target="web"} 1
      - trimtab_max_replicas{target="web"} 20
      - trimtab_breaker_state{target="web"} 0
      - trimtab_scale_down_deferred{target="web"} 0
      - trimtab_signal_value{target="web",signal="load"} 400
      - trimtab_signal_degraded{target="web",signal="load"} 0
      - trimtab_signal_value{target="jump",signal="load"} 400
      - trimtab_decision_info{target="web",action="up",reason="signal"} 1
      - trimtab_decision_info{target="tolerance",action="no_change",reason="tolerance"} 1
      - trimtab_decision_info{target="missing_pods",reason="missing_pods"} 1
      - trimtab_decision_info{target="activity",reason="activity"} 1
      - trimtab_decision_info{target="idle",reason="idle"} 1
      - trimtab_decision_info{target="idle_wait",reason="idle_wait"} 1
      - trimtab_decision_info{target="no_signal",reason="no_signal"} 1
      - trimtab_decision_info{target="rate_limit",reason="rate_limit"} 1
      - trimtab_decision_info{target="rollout",reason="rollout"} 1
      - trimtab_scale_down_deferred{target="rollout"} 1
      - trimtab_decision_info{target="min_replicas",reason="min_replicas"} 1
      - trimtab_decision_info{target="max_replicas",action="down",reason="max_replicas"} 1
      - trimtab_decision_info{target="parked",reason="parked"} 1
      - trimtab_decision_info{target="at_least",reason="at_least"} 1
      - trimtab_decision_info{target="current_unknown",reason="current_unknown"} 1
      - trimtab_decision_info{target="breaker_max",reason="breaker_max"} 1
      - trimtab_decision_info{target="breaker_fallback",reason="breaker_fallback"} 1
      - trimtab_decision_info{target="standing_in",reason="standing_in"} 1
      - trimtab_decision_info{target="awaiting_ready",reason="awaiting_ready"} 1
      - trimtab_signal_faults_total{target="faults",signal="a",fault="unreachable"}
      - trimtab_signal_faults_total{target="faults",signal="b",fault="query_error"}
      - trimtab_signal_faults_total{target="faults",signal="c",fault="partial"}
      - trimtab_signal_faults_total{target="faults",signal="d",fault="empty"}
      - trimtab_signal_faults_total{target="faults",signal="e",fault="ambiguous"}
      - trimtab_signal_faults_total{target="faults",signal="f",fault="nan"}
      - trimtab_signal_faults_total{target="faults",signal="g",fault="infinite"}
      - trimtab_signal_faults_total{target="faults",signal="h",fault="out_of_range"}
      - trimtab_signal_faults_total{target="faults",signal="i",fault="stale"}
      - trimtab_signal_faults_total{target="faults",signal="scraped",fault="guard"}
      - trimtab_signal_faults_total{target="current_unknown",signal="current",fault="empty"}
      - trimtab_signal_degraded{target="faults",signal="j"} 1
      - trimtab_unobtainable_replicas{target="stuck"} 3
      - trimtab_pool_desired_capacity{target="model",team="research"} 4
      - trimtab_pool_current_capacity{target="model"} 4
      - trimtab_pool_ready_capacity{target="model"} 1
      - trimtab_pool_cost{target="swapping"} 36
      - trimtab_pool_decision_info{target="model",action="no_change",reason="signal"} 1
      - trimtab_pool_signal_value{target="model",signal="load"} 400
      - trimtab_pool_signal_degraded{target="model",signal="load"} 0
      - trimtab_pool_signal_faults_total{target="faulty",signal="load",fault="nan"}
      - queue_depth{queue="mail"} 30
      - trimtab_record_age_seconds{record="queue_depth",queue="mail"} 0
      - inferno_desired_replicas{variant_name="web",namespace="shop",accelerator_type="unresolved",team="payments"} 4
      - inferno_current_replicas{variant_name="stuck",accelerator_type="L40S"} 4
      - inferno_desired_ratio{variant_name="web"} 2
      - wva_desired_replicas{variant_name="web"} 4
      - wva_current_replicas{variant_name="web"} 2
      - wva_desired_ratio{variant_name="web"} 2
      - trimtab_cycles_total
      - trimtab_last_cycle_timestamp_seconds
      - trimtab_interval_seconds 0.5
      - trimtab_cycle_duration_seconds_bucket{le="+Inf"}
      - trimtab_queries_total
      - trimtab_query_errors_total{fault="unreachable"}
      - trimtab_query_errors_total{fault="query_error"}
      - trimtab_query_errors_total{fault="partial"}
      - trimtab_query_failovers_total
      - trimtab_query_duration_seconds_bucket{le="+Inf"}
      - trimtab_targets 26
      - trimtab_targets_refused 0
      - trimtab_target_clashes 1
      - trimtab_config_last_reload_successful 1
      - trimtab_webhook_requests_total{result="error"}
      - trimtab_log_lines_dropped_total 0
      - trimtab_build_info 1
      - process_cpu_seconds_total
      - process_resident_memory_bytes
      - process_start_time_seconds
  - routes:
      /: {type: text/html}
      /?namespace=shop&name=web: {type: text/html}
      /?namespace=default&pool=model: {type: text/html}
      /metrics: {type: text/plain}
      /healthz: {type: text/plain, text: "ok\n"}
      /livez: {type: text/plain, text: "ok\n"}
      /readyz: {type: text/plain, text: "ok\n"}
      /api/v1/targets/shop/web/desired: {json: {desired: 4}}
      /api/v1/targets/default/current_unknown/desired: {status: 503, json: {error: <string>}}
      /api/v1/targets/shop/absent: {status: 404, json: {error: <string>}}
      /api/v1/targets/shop/web:
        json: &web
          name: web
          namespace: shop
          labels: {team: payments}
          time: <string>
          current: 2
          desired: 4
          recommended: 4
          min: 1
          max: 20
          state: null
          action: up
          breaker: closed
          reason: signal
          explanation: <string>
          workload: null
          write: null
          annotation_errors: []
          readings:
            - {name: current, verdict: believed, value: 2, last_accepted: 2, fault: null, detail: null}
            - {name: load, verdict: believed, value: 400, last_accepted: 400, fault: null, detail: null, fallback: null, wants: 4}
          steps:
            - {step: recommendation, replicas: 4, reason: signal, until: null}
            - {step: window, replicas: 4, reason: null}
            - {step: rate_limit}
            - {step: breaker}
            - {step: rollout}
            - {step: bounds}
      /api/v1/targets/default/faults:
        json:
          breaker: open
          readings:
            - {name: f, verdict: faulty, value: null, fault: nan, detail: <string>}
            - {name: j, verdict: covered, fallback: 400}
            - {name: errors, verdict: absent}
      /api/v1/targets/default/idle_wait: {json: {steps: [{step: zero, replicas: 1, until: <string>}]}}
      /api/v1/targets/default/stuck: {json: {pool: default/model, steps: [{step: share}]}}
      /api/v1/targets/default/model:
        json: &model
          name: model
          namespace: default
          current: 4
          desired: 4
          variants:
            - {name: stuck, namespace: default, cost: 1, capacity: 1, current: 4, ready: 1, share: 4, goal: 4, unobtainable: 3}
      /api/v1/targets: {json: &all {targets: [*web], pools: [*model]}}
      /api/v1/targets?format=text:
        text: &status |
          TARGET CURRENT DESIRED BREAKER WHY
          shop/web 2 4 closed
          POOL CURRENT DESIRED BREAKER WHY
          default/model 4 4 closed
      /api/v1/targets/shop/web?format=text:
        text: &explanation |
          shop/web:
          READING VERDICT VALUE
          current believed 2
          load believed 400
          STEP REPLICAS WHY
          recommendation 4
          bounds 4
  - commands:
      - {run: status --url $daemon, stdout: *status}
      - {run: status --url $daemon --format json, json: *all}
      - {run: explain shop/web --url $daemon --format table, stdout: *explanation}
      - {run: explain shop/web --url $daemon --format json, json: *web}
      - {run: explain model --url $daemon --format json, json: *model}
      - {run: explain shop/absent --url $daemon, status: 1}
      - {run: check --config $tmp/trimtab.toml --live, status: 1}

  - export: {replicas: 4, breaks: NaN, jumps: 40000}
  - series:
      - trimtab_replica_changes_total{target="web",direction="up",cause="decision"} 1
      - inferno_replica_scaling_total{variant_name="web",direction="up",reason="decision"} 1
      - trimtab_signal_faults_total{target="jump",signal="load",fault="jump"}
      - trimtab_breaker_state{target="jump"} 1
      - trimtab_breaker_state{target="breaker_hold"} 2
      - trimtab_decision_info{target="breaker_hold",reason="breaker_hold"} 1
      - trimtab_decision_info{target="breaker_webhook",reason="breaker_webhook"} 1
      - trimtab_desired_replicas{target="breaker_webhook"} 7
      - trimtab_webhook_requests_total{result="success"}
      - trimtab_record_faults_total{record="broken",fault="nan"}

  - export: {replicas: 1, breaks: 400}
  - series:
      - trimtab_replica_changes_total{target="web",direction="down",cause="drift"} 1
      - wva_replica_scaling_total{variant_name="web",direction="down",reason="drift"} 1
      - trimtab_breaker_state{target="breaker_hold"} 3
  - routes:
      /api/v1/targets: {json: {targets: [{name: jump, breaker: suspect}, {name: breaker_hold, breaker: recovering}]}}
  - webhook:
      - {event: opened, target: {name: breaker_webhook, namespace: default, breaker: open, current: 4, readings: [{fault: nan}]}}
      - {event: open, target: {name: breaker_webhook}}
      - {event: closed, target: {name: breaker_webhook, breaker: closed}}
  - log:
      - {time: <string>, level: info, msg: <string>, target: web, target_namespace: shop, breaker: closed, reason: signal, current: 1, desired: 4}
      - {level: warn, target: breaker_hold}
