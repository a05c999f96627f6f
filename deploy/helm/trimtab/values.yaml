# Trimtab's configuration, in TOML. Leave out `server`, `kubernetes` and `external_metrics`, which the chart sets.
config: |
  prometheus.url = "http://prometheus-operated.monitoring:9090"
# The name of your own ConfigMap in the release's namespace. Each of its keys is a configuration file, such as
# `shop.toml`. Keys that start with `chart` are reserved for the chart. `config` is read in addition to these files
# only if you have changed it from its default.
existingConfigMap: ""

image:
  repository: trimtab
  # If empty, the chart's appVersion is used.
  tag: ""
  # In the form sha256:HEX. If set, it takes precedence over the tag.
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2
# The address that both ports listen on. Empty means all IPv4 interfaces, and "[::]" means all interfaces.
address: ""
# The port for metrics, health checks, the JSON API and the status page.
port: 9789
# Use the node's network. Set this if the API server cannot reach pods. Each replica then needs its own node, and the
# namespace has to allow the `privileged` Pod Security Standard.
hostNetwork: false

# The names of Secrets to mount. Each is mounted at /etc/trimtab/secrets/NAME.
secrets: []

serviceAccount:
  # Annotations for a cloud's workload identity, such as `eks.amazonaws.com/role-arn`.
  annotations: {}

autoscalers:
  # Serve teams' Autoscaler objects, within the limits that `[autoscalers]` in `config` sets. This also grants the
  # permissions of `rbac.write`, `rbac.pods` and `rbac.freeze`. They cover the kinds in `rbac.kinds`, or Deployments
  # and StatefulSets if that list is empty.
  enabled: false
  # Install the Autoscaler CRD, and let users with the role `edit` write Autoscalers and those with `view` read them.
  # If you run several releases, leave this true in only one.
  install: true

rbac:
  # The kinds of workload that Trimtab may watch. If empty, no target can watch a workload. Use Deployment,
  # StatefulSet, ReplicaSet, ReplicationController, LeaderWorkerSet, Rollout or RoleBasedGroupScalingAdapter, and write
  # any other kind as PLURAL.GROUP.
  kinds: []
  # Set this if any target has `write = true`.
  write: false
  # Set this if any target has `state.temporal = true`.
  temporal: false
  # Set this if any signal has `resource` or `each.pod`, or if `kubernetes.pods` is true.
  pods: false
  # Set this to have the release obey `trimtab freeze`.
  freeze: false
  # If all watched workloads are in one namespace, name it here to limit the permissions to that namespace.
  namespace: ""

externalMetrics:
  # Register Trimtab as the external metrics provider. A cluster can have only one.
  enabled: false
  port: 9790
  # By default the chart generates a certificate that is valid for ten years, and keeps it across upgrades. Enable this
  # to have cert-manager issue the certificate instead.
  certManager:
    enabled: false
    # For example { name: ..., kind: ClusterIssuer }. If empty, the chart creates its own certificate authority.
    issuerRef: {}

# `serviceMonitor` and `alerts` need the Prometheus Operator. kube-prometheus-stack selects only objects that have the
# label `release: ITS-RELEASE`, so add that to `labels`.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
alerts:
  enabled: false
  labels: {}

# Create a ConfigMap with the dashboards, for Grafana's sidecar to load.
dashboards:
  enabled: false
  labels:
    grafana_dashboard: "1"

# Block all traffic to the pods except what is allowed here. Write peers and rules as in a NetworkPolicy.
networkPolicy:
  enabled: false
  # The peers that may reach `port`, such as Prometheus, KEDA and the ingress controller. If empty, nothing can.
  from: []
  # The peers that may reach `externalMetrics.port`. If empty, anything can, because only the API server is able to
  # authenticate on that port.
  externalMetricsFrom: []
  # If you list rules here, the pods can reach only those destinations and DNS. If empty, they can reach anything.
  egress: []

# Publish the status page, and no other route. The page has no login, so have the ingress controller require one.
ingress:
  enabled: false
  host: ""
  className: ""
  annotations: {}
  # The Secret with the certificate for `host`. If empty, the Ingress has no `tls`.
  tlsSecret: ""

resources:
  requests: {cpu: 20m, memory: 64Mi}
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# If empty, the replicas prefer different nodes. A constraint without a `labelSelector` selects Trimtab's pods.
topologySpreadConstraints: []

# Write these as in a Pod spec. The environment variables and the mounts apply to Trimtab's container.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
extraContainers: []
