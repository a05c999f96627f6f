# With only the rights of the chart, it watches, leads, writes and serves external metrics.
steps:
  - grant: [chart/rbac.yaml]
  - create:
      - {name: web, replicas: 2, spec: {paused: true}}
      - {kind: StatefulSet, name: stateful, replicas: 2}
      - {kind: LeaderWorkerSet, name: leader, replicas: 2}
      - {kind: Rollout, name: rollout, replicas: 2}
      - {kind: RoleBasedGroup, name: llm, spec: {roles: [{name: decode, replicas: 2}]}}
      - {kind: RoleBasedGroupScalingAdapter, name: llm-decode, replicas: 2, spec: {scaleTargetRef: {name: llm, role: decode}}}
      - {kind: WorkerDeployment, name: orders}
      - {kind: Widget, name: widget, spec: {pool: {size: 2}}}
  - patch:
      - kind: WorkerDeployment
        name: orders
        body: {status: {currentVersion: {buildID: v1, status: Current, deployment: {name: web, namespace: $namespace}}}}
  - start_as_provider: |
      interval = "500ms"
      prometheus.url = "$prometheus"
      kubernetes = { kubeconfig = "$kubeconfig", lease = { name = "$namespace", namespace = "$namespace" } }
      export.compat = ["inferno", "wva"]
      record = [{ name = "depth", namespace = "$namespace", query = 'label_replace(vector(1.5), "queue", "mail", "", "")' }]
      target = [
        { workload = "Deployment/web", state.temporal = true, labels = { team = "payments" } },
        { workload = "StatefulSet/stateful" },
        { workload = "LeaderWorkerSet/leader" },
        { workload = "Rollout/rollout" },
        { workload = "RoleBasedGroupScalingAdapter/llm-decode" },
        { workload = "Widget.example.com/widget" },
      ]

      [defaults]
      namespace = "$namespace"
      max = 20
      write = true
      scale_down.window = "0s"
      signal = [{ name = "load", query = "300", per_replica = 100 }]
  - routes:
      /api/v1/targets:
        json:
          targets:
            - {name: web, current: 3, breaker: closed, write: {state: in_sync}, state: Current}
            - {name: stateful, current: 3, breaker: closed, write: {state: in_sync}}
            - {name: leader, current: 3, breaker: closed, write: {state: in_sync}}
            - {name: rollout, current: 3, breaker: closed, write: {state: in_sync}}
            - {name: llm-decode, current: 3, breaker: closed, write: {state: in_sync}}
            - {name: widget, current: 3, breaker: closed, write: {state: in_sync}}
  - api:
      /apis/coordination.k8s.io/v1/namespaces/$namespace/leases/$namespace: {json: {spec: {holderIdentity: <string>}}}
      /apis/events.k8s.io/v1/namespaces/$namespace/events: {json: {items: [{reason: Scaled, reportingController: trimtab}]}}
  - api_as_hpa:
      /apis/external.metrics.k8s.io/v1beta1/namespaces/$namespace/trimtab_desired_replicas?labelSelector=target=web:
        json:
          kind: ExternalMetricValueList
          apiVersion: external.metrics.k8s.io/v1beta1
          items:
            - metricName: trimtab_desired_replicas
              metricLabels: {target: web, target_namespace: $namespace, team: payments}
              timestamp: <string>
              value: "3"
