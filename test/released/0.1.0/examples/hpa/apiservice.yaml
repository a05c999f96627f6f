# Makes a Trimtab on the host TRIMTAB_HOST the cluster's one external metrics provider. CA_BUNDLE is the
# authority of its certificate, in base64. For Trimtab in a pod, give the Service a selector instead.
apiVersion: v1
kind: Service
metadata:
  name: trimtab
  namespace: trimtab
spec:
  type: ExternalName
  externalName: ${TRIMTAB_HOST}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1beta1.external.metrics.k8s.io
spec:
  group: external.metrics.k8s.io
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {name: trimtab, namespace: trimtab, port: 9790}
  caBundle: ${CA_BUNDLE}
