# Trimtab's configuration. The chart sets `server`, `kubernetes` and `external_metrics` itself.
config: |
  prometheus.url = "http://prometheus-operated.monitoring:9090"

image:
  repository: trimtab
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2
# The address that both ports listen on. Empty is every IPv4 interface, and "[::]" every interface.
address: ""
# For gauges, health, JSON and the page.
port: 9789

# Secrets to mount, each at /etc/trimtab/secrets/NAME.
secrets: []

autoscalers:
  # Serves teams' Autoscaler objects, on the terms of `[autoscalers]` in `config`. It gives the rights of `rbac.write`,
  # `rbac.pods` and `rbac.freeze`, for `rbac.kinds` or else for Deployments and StatefulSets.
  enabled: false
  # Installs their definition, and lets whoever has the role `edit` or `view` use them. Of several releases, one does.
  install: true

rbac:
  # The kinds that targets watch; with none, no target can. Deployment, StatefulSet, ReplicaSet, ReplicationController,
  # LeaderWorkerSet, Rollout, RoleBasedGroupScalingAdapter, or any other as PLURAL.GROUP.
  kinds: []
  # Some target has `write = true`.
  write: false
  # Some target has `state.temporal = true`.
  temporal: false
  # Some signal has `resource` or `each.pod`, or `kubernetes.pods` is true.
  pods: false
  # Follows `trimtab freeze`.
  freeze: false
  # If all watched targets are in one namespace, the rights can be for that alone.
  namespace: ""

externalMetrics:
  # Registers Trimtab as the cluster's one external metrics provider.
  enabled: false
  port: 9790
  # The chart makes a certificate for ten years, and keeps it on upgrade, unless cert-manager is to.
  certManager:
    enabled: false
    # As { name: ..., kind: ClusterIssuer }. If empty, the chart makes an authority of its own.
    issuerRef: {}

# These two are for the Prometheus Operator. kube-prometheus-stack takes only those with the label `release: ITS-RELEASE`.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
alerts:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's sidecar.
dashboards:
  enabled: false
  labels:
    grafana_dashboard: "1"

resources:
  requests: {cpu: 20m, memory: 64Mi}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
