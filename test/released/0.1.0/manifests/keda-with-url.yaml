---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: "checkout"
  namespace: "shop"
  labels:
    app.kubernetes.io/managed-by: trimtab
spec:
  scaleTargetRef:
    apiVersion: "apps/v1"
    kind: "Deployment"
    name: "checkout"
  minReplicaCount: 2
  maxReplicaCount: 50
  pollingInterval: 15
  cooldownPeriod: 60
  triggers:
    - type: metrics-api
      metricType: AverageValue
      metadata:
        url: "http://scaler.own:8080/api/v1/targets/shop/checkout/desired"
        valueLocation: desired
        targetValue: "1"
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleUp:
          stabilizationWindowSeconds: 0
          tolerance: "0"
          policies:
            - {type: Pods, value: 50, periodSeconds: 1}
        scaleDown:
          stabilizationWindowSeconds: 60
          tolerance: "0"
          policies:
            - {type: Percent, value: 100, periodSeconds: 1}
