# The states of an instance that may not write, and the Lease that it shares with one of this release.
steps:
  - obstruct: {/leases: 403}
  - create: [{replicas: 2, spec: {paused: true}}]
  - send:
      - method: POST
        path: /apis/coordination.k8s.io/v1/namespaces/$namespace/leases
        body: {metadata: {name: trimtab}, spec: {holderIdentity: older, leaseDurationSeconds: 3600}}
  - start: |
      interval = "500ms"
      prometheus.url = "$prometheus"
      kubernetes = { kubeconfig = "$kubeconfig", lease.namespace = "$namespace" }

      [[target]]
      workload = "Deployment/web"
      namespace = "$namespace"
      max = 20
      write = true
      signal = [{ name = "load", query = "400", per_replica = 100 }]
  - series: ['trimtab_write_info{target="web",reason="no_lease"} 1']
  - obstruct: {}
  - series:
      - trimtab_write_info{target="web",reason="standby"} 1
      - trimtab_writes_withheld_total{target="web",reason="standby"}
      - trimtab_leader 0
  - routes:
      /api/v1/targets/$namespace/web: {json: {current: 2, write: {state: standby, detail: older}}}
