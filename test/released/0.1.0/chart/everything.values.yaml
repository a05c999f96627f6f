config: |
  prometheus.url = "http://thanos.monitoring:9090"
image: {repository: registry.example.com/trimtab, tag: v7, pullPolicy: Always, pullSecrets: [pull]}
replicas: 3
address: "[::]"
port: 8080
secrets: [login]
rbac:
  kinds:
    - Deployment
    - StatefulSet
    - ReplicaSet
    - ReplicationController
    - LeaderWorkerSet
    - Rollout
    - RoleBasedGroupScalingAdapter
    - widgets.example.com
  write: true
  temporal: true
externalMetrics: {enabled: true, port: 8443}
serviceMonitor: {enabled: true, interval: 30s, labels: {release: monitors}}
alerts: {enabled: true, labels: {release: rules}}
dashboards: {enabled: true, labels: {grafana_dashboard: "2"}}
resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 1Gi}}
podAnnotations: {example.com/owner: platform}
priorityClassName: critical
nodeSelector: {pool: system}
tolerations: [{key: system, operator: Exists}]
global: {ofTheParentChart: true}
