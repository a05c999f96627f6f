absent: [APIService, Certificate, Issuer, PrometheusRule, ServiceMonitor]
present:
  PodDisruptionBudget/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      maxUnavailable: 1
      selector:
        matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/instance: scaler}
  ServiceAccount/scaler-trimtab:
    metadata: {namespace: own}
  ConfigMap/scaler-trimtab:
    metadata: {namespace: own}
    data:
      chart.toml: |
        server.listen = ":9789"
      trimtab.toml: |
        prometheus.url = "http://prometheus-operated.monitoring:9090"
  Service/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      selector: {app.kubernetes.io/name: trimtab, app.kubernetes.io/instance: scaler}
      ports:
        - {name: http, port: 9789, targetPort: http}
  Deployment/scaler-trimtab:
    metadata: {namespace: own}
    spec:
      replicas: 2
      selector:
        matchLabels: {app.kubernetes.io/name: trimtab, app.kubernetes.io/instance: scaler}
      template:
        metadata: {}
        spec:
          serviceAccountName: scaler-trimtab
          automountServiceAccountToken: false
          containers:
            - name: trimtab
              image: <string>
              imagePullPolicy: IfNotPresent
              args: [run, --config, /etc/trimtab/config]
              ports:
                - {name: http, containerPort: 9789}
              livenessProbe:
                httpGet: {path: /healthz, port: http}
              readinessProbe:
                httpGet: {path: /readyz, port: http}
              resources:
                requests: {cpu: 20m, memory: 64Mi}
              volumeMounts:
                - {name: config, mountPath: /etc/trimtab/config, readOnly: true}
          volumes:
            - name: config
              configMap: {name: scaler-trimtab}
