---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: "mailer"
  namespace: "jobs"
  labels:
    app.kubernetes.io/managed-by: trimtab
spec:
  scaleTargetRef:
    apiVersion: "apps/v1"
    kind: "StatefulSet"
    name: "mailer"
  minReplicas: 1
  maxReplicas: 30
  metrics:
    - type: External
      external:
        metric:
          name: trimtab_desired_replicas
          selector:
            matchLabels:
              target: "mailer"
        target:
          type: AverageValue
          averageValue: "1"
  behavior:
    scaleUp:
      stabilizationWindowSeconds: 0
      tolerance: "0"
      policies:
        - {type: Pods, value: 30, periodSeconds: 1}
    scaleDown:
      stabilizationWindowSeconds: 60
      tolerance: "0"
      policies:
        - {type: Percent, value: 100, periodSeconds: 1}
