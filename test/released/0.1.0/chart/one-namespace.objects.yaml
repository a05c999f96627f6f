absent: [Issuer, Secret]
present:
  Role/own:scaler-trimtab:workloads:
    metadata: {namespace: shop}
    rules:
      - apiGroups: [events.k8s.io]
        resources: [events]
        verbs: [create]
      - apiGroups: [apps]
        resources: [deployments]
        verbs: [list, watch]
  RoleBinding/own:scaler-trimtab:workloads:
    metadata: {namespace: shop}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: 'own:scaler-trimtab:workloads'}
    subjects:
      - {kind: ServiceAccount, name: scaler-trimtab, namespace: own}
  Deployment/scaler-trimtab:
    spec:
      template:
        spec:
          containers:
            - {image: 'trimtab:20260102'}
  APIService/v1beta1.external.metrics.k8s.io:
    metadata:
      annotations: {cert-manager.io/inject-ca-from: own/scaler-trimtab}
    spec:
      group: external.metrics.k8s.io
      version: v1beta1
      groupPriorityMinimum: 100
      versionPriority: 100
      service: {name: scaler-trimtab, namespace: own, port: 9790}
  Certificate/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      secretName: scaler-trimtab-tls
      dnsNames: [scaler-trimtab.own.svc]
      issuerRef: {kind: ClusterIssuer, name: company}
