# What a team applies in its own namespace. `trimtab check --config checkout.yaml` validates it.
apiVersion: trimtab.dev/v1alpha1
kind: Autoscaler
metadata: {name: checkout, namespace: shop}
spec:
  scaleTargetRef: {kind: Deployment, name: checkout}
  maxReplicas: 50
  scaleDown: {window: 10m}
  signals:
    - name: requests
      query: sum(rate(http_requests_total{job="checkout"}[1m]))
      perReplica: 100
  schedules:
    - {start: "0 8 * * mon-fri", end: "0 18 * * mon-fri", timezone: Europe/Oslo, min: 5}
