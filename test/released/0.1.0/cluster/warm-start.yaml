# The gauge that this release left in Prometheus is a later one's history of the counts.
history:
  trimtab_current_replicas{job="trimtab",instance="old",target="raised",target_namespace="$namespace"}: {40: 4, 4: 10}
  trimtab_current_replicas{job="trimtab",instance="old",target="steady",target_namespace="$namespace"}: {40: 10}
steps:
  - obstruct: {}
  - create:
      - {name: raised, replicas: 10, spec: {paused: true}}
      - {name: steady, replicas: 10, spec: {paused: true}}
      - {name: unrecorded, replicas: 10, spec: {paused: true}}
  - start: |
      interval = "1m"
      prometheus.url = "$prometheus"
      kubernetes.kubeconfig = "$kubeconfig"

      [[target]]
      workloads.kind = "Deployment"
      namespace = "$namespace"
      max = 50
      scale_down.window = "15m"
      signal = [{ name = "load", query = "400", per_replica = 100 }]
  - series:
      - trimtab_desired_replicas{target="raised"} 10
      - trimtab_decision_info{target="raised",reason="scale_down_window"} 1
      - trimtab_desired_replicas{target="steady"} 4
      - trimtab_decision_info{target="unrecorded",reason="starting"} 1
