# Annotations, the states and errors of writing, and Events. A paused Deployment makes no pods.
steps:
  - obstruct:
      /forbidden/scale: 403
      /not-found/scale: 404
      /conflict/scale: 409
      /throttled/scale: 429
      /refused/scale: 500
      /unreachable/scale: drop
      /writing/scale: hang
      /statefulsets: 403
  - create:
      - {name: web, replicas: 2, spec: &podless {paused: true}}
      - {name: min, replicas: 2, spec: *podless, annotations: {trimtab/min: "6"}}
      - {name: max, replicas: 2, spec: *podless, annotations: {trimtab/max: "3"}}
      - {name: per-replica, replicas: 2, spec: *podless, annotations: {trimtab/per-replica.load: "50"}}
      - {name: paused, replicas: 2, spec: *podless, annotations: {trimtab/paused: "true"}}
      - {name: paused-until, replicas: 2, spec: *podless, annotations: {trimtab/paused: "2200-01-01T00:00:00Z"}}
      - {name: pause-over, replicas: 2, spec: *podless, annotations: {trimtab/paused: "2020-01-01T00:00:00Z"}}
      - {name: invalid, replicas: 4, spec: *podless, annotations: {trimtab/min: many}}
      - {name: parked, replicas: 0, spec: *podless}
      - {name: held, replicas: 20, spec: *podless, labels: {queue: mail}}
      - {name: rolling, replicas: 4, spec: *podless}
      - {name: own-hpa, replicas: 2, spec: *podless}
      - {name: other-hpa, replicas: 4, spec: *podless}
      - {name: forbidden, replicas: 2, spec: *podless}
      - {name: not-found, replicas: 2, spec: *podless}
      - {name: conflict, replicas: 2, spec: *podless}
      - {name: throttled, replicas: 2, spec: *podless}
      - {name: refused, replicas: 2, spec: *podless}
      - {name: unreachable, replicas: 2, spec: *podless}
      - {name: writing, replicas: 2, spec: *podless}
  - send:
      - method: POST
        path: &hpas /apis/autoscaling/v2/namespaces/$namespace/horizontalpodautoscalers
        body:
          metadata: {name: own}
          spec:
            scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: own-hpa}
            maxReplicas: 2
            metrics:
              - type: External
                external:
                  metric: {name: trimtab_desired_replicas, selector: {matchLabels: {target: own-hpa}}}
                  target: {type: AverageValue, averageValue: "1"}
  - start: |
      interval = "500ms"
      prometheus.url = "$prometheus"
      kubernetes = { kubeconfig = "$kubeconfig", lease.namespace = "$namespace" }

      [defaults]
      namespace = "$namespace"
      max = 30
      write = true
      scale_down.window = "0s"
      signal = [{ name = "load", query = "400", per_replica = 100 }]

      [[target]]
      workloads.kind = "Deployment"

      [[target]]
      workload = "StatefulSet/unknown"

      [[target]]
      workload = "Deployment/rolling"
      rollout = "1"

      [[target]]
      workload = "Deployment/held"
      each.labels = { queue = "queue" }
      signal = [{ name = "load", query = 'label_replace(vector(2000), "queue", "mail", "", "")', per_replica = 100 }]
  - series:
      - trimtab_leader 1
      - trimtab_write_info{target="web",reason="in_sync"} 1
      - trimtab_writes_total{target="web"} 1
      - trimtab_current_replicas{target="min"} 6
      - trimtab_current_replicas{target="max"} 3
      - trimtab_current_replicas{target="per-replica"} 8
      - trimtab_current_replicas{target="pause-over"} 4
      - trimtab_decision_info{target="paused",reason="paused"} 1
      - trimtab_write_info{target="paused-until",reason="paused"} 1
      - trimtab_annotation_errors{target="invalid"} 1
      - trimtab_write_info{target="parked",reason="parked"} 1
      - trimtab_write_info{target="own-hpa",reason="own_hpa"} 1
      - trimtab_write_info{target="writing",reason="writing"} 1
      - trimtab_write_info{target="unknown",reason="unknown"} 1
      - trimtab_watch_errors_total{kind="StatefulSet"}
      - trimtab_write_info{target="forbidden",reason="failed"} 1
      - trimtab_breaker_state{target="held"} 0
  - routes:
      /api/v1/targets/$namespace/web: {json: {workload: Deployment/web, write: {state: in_sync, detail: null}}}
      /api/v1/targets/$namespace/forbidden: {json: {write: {state: failed, detail: <string>}}}
      /api/v1/targets/$namespace/invalid: {json: {annotation_errors: [<string>]}}
      /api/v1/targets/$namespace/paused: {json: {steps: [{step: pause}]}}
      /api/v1/targets/$namespace/paused/desired: {status: 503}
  - api:
      /apis/apps/v1/namespaces/$namespace/deployments/web:
        json: {spec: {replicas: 4}, metadata: {managedFields: [{manager: trimtab}]}}

  - send:
      - method: POST
        path: *hpas
        body:
          metadata: {name: other}
          spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: other-hpa}, maxReplicas: 9}
  - patch:
      - {kind: Deployment, name: rolling, body: {metadata: {annotations: {trimtab/per-replica.load: "200"}}}}
      - {kind: Deployment, name: held, body: {metadata: {labels: null}}}
      - &undo {kind: Deployment, name: web, body: {spec: {replicas: 1}}}
  - series:
      - trimtab_breaker_state{target="held"} 2
      - trimtab_writes_total{target="web"} 2
      - &restored trimtab_current_replicas{target="web"} 4
  - patch: [*undo, {kind: Deployment, name: held, body: {spec: {replicas: 21}}}]
  - series: ['trimtab_writes_total{target="web"} 3', *restored]
  - patch: [*undo]
  - series:
      - trimtab_write_info{target="web",reason="contested"} 1
      - trimtab_writes_overwritten_total{target="web"} 3
      - trimtab_write_info{target="held",reason="held"} 1
      - trimtab_write_info{target="other-hpa",reason="other_hpa"} 1

  - patch: [{kind: Deployment, name: held, body: {metadata: {labels: {queue: mail}}}}]
  - series:
      - trimtab_write_errors_total{target="forbidden",reason="forbidden"}
      - trimtab_write_errors_total{target="not-found",reason="not_found"}
      - trimtab_write_errors_total{target="conflict",reason="conflict"}
      - trimtab_write_errors_total{target="throttled",reason="throttled"}
      - trimtab_write_errors_total{target="refused",reason="refused"}
      - trimtab_write_errors_total{target="unreachable",reason="unreachable"}
      - trimtab_write_conflicts_total{target="conflict"}
      - trimtab_events_total{result="sent"}
  - api:
      /apis/events.k8s.io/v1/namespaces/$namespace/events:
        json:
          items:
            - {reason: Scaled, type: Normal, reportingController: trimtab, regarding: {kind: Deployment, name: web}}
            - {reason: Drifted, type: Normal, regarding: {name: web}}
            - {reason: Contested, type: Warning, regarding: {name: web}}
            - {reason: BreakerSuspect, type: Warning, regarding: {name: held}}
            - {reason: BreakerOpen, type: Warning, regarding: {name: held}}
            - {reason: BreakerRecovering, type: Normal, regarding: {name: held}}
            - {reason: BreakerClosed, type: Normal, regarding: {name: held}}
            - {reason: ScaleDownDeferred, type: Normal, regarding: {name: rolling}}
            - {reason: InvalidAnnotation, type: Warning, regarding: {name: invalid}}
            - {reason: WriteFailed, type: Warning, regarding: {name: forbidden}}
            - {reason: ScaledByOtherHPA, type: Warning, regarding: {name: other-hpa}}

  - obstruct: {/events: 403}
  - patch: [{kind: Deployment, name: min, body: {metadata: {annotations: {trimtab/min: "7"}}}}]
  - series: ['trimtab_events_total{result="error"}']
