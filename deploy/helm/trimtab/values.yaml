# Trimtab's configuration. The chart sets `server`, `kubernetes` and `external_metrics` itself.
config: |
  prometheus.url = "http://prometheus-operated.monitoring:9090"
# A ConfigMap of yours in the release's namespace, whose keys are configuration files, such as `shop.toml`. Keys that
# start with `chart` are the chart's own. `config` is read beside those files only if you have changed it.
existingConfigMap: ""

image:
  repository: trimtab
  # The chart's appVersion, if empty.
  tag: ""
  # As sha256:HEX. It decides what is pulled, whatever the tag.
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2
# The address that both ports listen on. Empty is every IPv4 interface, and "[::]" every interface.
address: ""
# For gauges, health, JSON and the page.
port: 9789
# Listens on the node's own network, for an API server that cannot reach pods. Each replica then needs a node of its
# own, and the namespace has to allow `privileged` pods.
hostNetwork: false

# Secrets to mount, each at /etc/trimtab/secrets/NAME.
secrets: []

serviceAccount:
  # For a cloud's workload identity, such as `eks.amazonaws.com/role-arn`.
  annotations: {}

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

# Closes the pods to all traffic but what is listed here. Peers and rules are written as in a NetworkPolicy.
networkPolicy:
  enabled: false
  # The peers that may reach `port`, such as Prometheus, KEDA and the ingress controller. If empty, none may.
  from: []
  # The peers that may reach `externalMetrics.port`. If empty, all may, since only the API server can authenticate there.
  externalMetricsFrom: []
  # If there are rules here, the pods can reach only those destinations and DNS. If empty, they can reach anything.
  egress: []

# Publishes the page, and no other route. The page has no login, so have the ingress controller ask for one.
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
# If empty, the replicas prefer different nodes. A constraint without a `labelSelector` gets that of Trimtab's pods.
topologySpreadConstraints: []

# These are written as in a Pod. The variables and the mounts are for Trimtab's container.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
extraContainers: []
