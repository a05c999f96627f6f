absent: [Secret]
present:
  APIService/v1beta1.external.metrics.k8s.io:
    metadata:
      annotations: {cert-manager.io/inject-ca-from: own/scaler-trimtab}
    spec:
      group: external.metrics.k8s.io
      version: v1beta1
      groupPriorityMinimum: 100
      versionPriority: 100
      service: {name: scaler-trimtab, namespace: own, port: 9790}
  Certificate/scaler-trimtab-ca:
    metadata: {namespace: own}
    spec:
      isCA: true
      commonName: trimtab-ca
      duration: 87600h
      secretName: scaler-trimtab-ca
      issuerRef: {name: scaler-trimtab-root}
  Certificate/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      secretName: scaler-trimtab-tls
      dnsNames: [scaler-trimtab.own.svc]
      issuerRef: {name: scaler-trimtab}
  Issuer/scaler-trimtab-root:
    metadata: {namespace: own}
    spec: {}
  Issuer/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      ca: {secretName: scaler-trimtab-ca}
