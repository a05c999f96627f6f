absent: [Certificate, Issuer]
present:
  PodDisruptionBudget/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      maxUnavailable: 1
      selector:
        matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/instance: scaler}
  ServiceAccount/scaler-trimtab:
    metadata: {namespace: own}
  Secret/scaler-trimtab-tls:
    metadata: {namespace: own}
    type: kubernetes.io/tls
    data: {ca.crt: <string>, tls.crt: <string>, tls.key: <string>}
  ConfigMap/scaler-trimtab:
    metadata: {namespace: own}
    data:
      chart.toml: |
        server.listen = "[::]:8080"
        kubernetes.lease = { name = "scaler-trimtab", namespace = "own" }
        external_metrics.listen = "[::]:8443"
        external_metrics.cert_file = "../tls/tls.crt"
        external_metrics.key_file = "../tls/tls.key"
      trimtab.toml: |
        prometheus.url = "http://thanos.monitoring:9090"
  ConfigMap/scaler-trimtab-dashboards:
    metadata:
      namespace: own
      labels: {grafana_dashboard: '2'}
    data: {trimtab-fleet.json: <string>, trimtab-target.json: <string>}
  ClusterRole/own:scaler-trimtab:workloads:
    metadata: {}
    rules:
      - apiGroups: [events.k8s.io]
        resources: [events]
        verbs: [create]
      - apiGroups: [apps]
        resources: [deployments]
        verbs: [list, watch, get]
      - apiGroups: [apps]
        resources: [deployments/scale]
        verbs: [patch]
      - apiGroups: [apps]
        resources: [statefulsets]
        verbs: [list, watch, get]
      - apiGroups: [apps]
        resources: [statefulsets/scale]
        verbs: [patch]
      - apiGroups: [apps]
        resources: [replicasets]
        verbs: [list, watch, get]
      - apiGroups: [apps]
        resources: [replicasets/scale]
        verbs: [patch]
      - apiGroups: ['']
        resources: [replicationcontrollers]
        verbs: [list, watch, get]
      - apiGroups: ['']
        resources: [replicationcontrollers/scale]
        verbs: [patch]
      - apiGroups: [leaderworkerset.x-k8s.io]
        resources: [leaderworkersets]
        verbs: [list, watch, get]
      - apiGroups: [leaderworkerset.x-k8s.io]
        resources: [leaderworkersets/scale]
        verbs: [patch]
      - apiGroups: [argoproj.io]
        resources: [rollouts]
        verbs: [list, watch, get]
      - apiGroups: [argoproj.io]
        resources: [rollouts/scale]
        verbs: [patch]
      - apiGroups: [workloads.x-k8s.io]
        resources: [rolebasedgroupscalingadapters, rolebasedgroups]
        verbs: [list, watch, get]
      - apiGroups: [workloads.x-k8s.io]
        resources: [rolebasedgroupscalingadapters/scale, rolebasedgroups]
        verbs: [patch]
      - apiGroups: [example.com]
        resources: [widgets]
        verbs: [list, watch, get]
      - apiGroups: [example.com]
        resources: [widgets/scale]
        verbs: [patch]
      - apiGroups: [autoscaling]
        resources: [horizontalpodautoscalers]
        verbs: [list, watch]
      - apiGroups: [temporal.io]
        resources: [workerdeployments, temporalworkerdeployments]
        verbs: [list, watch]
  ClusterRole/own:scaler-trimtab:definitions:
    rules:
      - apiGroups: [apiextensions.k8s.io]
        resources: [customresourcedefinitions]
        resourceNames: [widgets.example.com]
        verbs: [get]
  ClusterRole/own:scaler-trimtab:reviews:
    rules:
      - apiGroups: [authorization.k8s.io]
        resources: [subjectaccessreviews]
        verbs: [create]
  ClusterRoleBinding/own:scaler-trimtab:workloads:
    metadata: {}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'own:scaler-trimtab:workloads'}
    subjects:
      - {kind: ServiceAccount, name: scaler-trimtab, namespace: own}
  ClusterRoleBinding/own:scaler-trimtab:definitions:
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'own:scaler-trimtab:definitions'}
    subjects:
      - {kind: ServiceAccount, name: scaler-trimtab, namespace: own}
  ClusterRoleBinding/own:scaler-trimtab:reviews:
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'own:scaler-trimtab:reviews'}
    subjects:
      - {kind: ServiceAccount, name: scaler-trimtab, namespace: own}
  Role/scaler-trimtab:
    metadata: {namespace: own}
    rules:
      - apiGroups: [coordination.k8s.io]
        resources: [leases]
        verbs: [create]
      - apiGroups: [coordination.k8s.io]
        resources: [leases]
        resourceNames: [scaler-trimtab]
        verbs: [get, update]
  RoleBinding/scaler-trimtab:
    metadata: {namespace: own}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scaler-trimtab}
    subjects:
      - {kind: ServiceAccount, name: scaler-trimtab, namespace: own}
  RoleBinding/own:scaler-trimtab:authentication:
    metadata: {namespace: kube-system}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
    subjects:
      - {kind: ServiceAccount, name: scaler-trimtab, namespace: own}
  Service/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      selector: {app.kubernetes.io/name: trimtab, app.kubernetes.io/instance: scaler}
      ports:
        - {name: http, port: 8080, targetPort: http}
        - {name: external, port: 8443, targetPort: external}
  Deployment/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      replicas: 3
      selector:
        matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/instance: scaler}
      template:
        metadata:
          annotations: {example.com/owner: platform}
        spec:
          serviceAccountName: scaler-trimtab
          automountServiceAccountToken: true
          priorityClassName: critical
          nodeSelector: {pool: system}
          tolerations:
            - {key: system, operator: Exists}
          imagePullSecrets:
            - {name: pull}
          containers:
            - name: trimtab
              image: registry.example.com/trimtab:v7
              imagePullPolicy: Always
              args: [run, --config, /etc/trimtab/config]
              ports:
                - {name: http, containerPort: 8080}
                - {name: external, containerPort: 8443}
              livenessProbe:
                httpGet: {path: /healthz, port: http}
              readinessProbe:
                httpGet: {path: /readyz, port: http}
              resources:
                limits: {memory: 1Gi}
                requests: {cpu: 100m, memory: 128Mi}
              volumeMounts:
                - {name: config, mountPath: /etc/trimtab/config, readOnly: true}
                - {name: tls, mountPath: /etc/trimtab/tls, readOnly: true}
                - {name: secret-0, mountPath: /etc/trimtab/secrets/login, readOnly: true}
          volumes:
            - name: config
              configMap: {name: scaler-trimtab}
            - name: tls
              secret: {secretName: scaler-trimtab-tls}
            - name: secret-0
              secret: {secretName: login}
  APIService/v1beta1.external.metrics.k8s.io:
    spec:
      group: external.metrics.k8s.io
      version: v1beta1
      groupPriorityMinimum: 100
      versionPriority: 100
      service: {name: scaler-trimtab, namespace: own, port: 8443}
      caBundle: <string>
  PrometheusRule/scaler-trimtab:
    metadata:
      namespace: own
      labels: {release: rules}
    spec:
      groups:
        - rules:
            - alert: TrimtabLoopStalled
              labels: {severity: critical}
            - alert: TrimtabAbsent
              labels: {severity: critical}
            - alert: TrimtabBreakerOpen
              labels: {severity: warning}
            - alert: TrimtabDesiredNotFollowed
              labels: {severity: warning}
            - alert: TrimtabAtMaximum
              labels: {severity: warning}
            - alert: TrimtabContested
              labels: {severity: warning}
            - alert: TrimtabReloadFailed
              labels: {severity: warning}
  ServiceMonitor/scaler-trimtab:
    metadata:
      namespace: own
      labels: {release: monitors}
    spec:
      jobLabel: app.kubernetes.io/name
      selector:
        matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/instance: scaler}
      endpoints:
        - {port: http, interval: 30s}
