# What Trimtab needs in order to check who calls its external metrics API.
apiVersion: v1
kind: Namespace
metadata:
  name: trimtab
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: trimtab
  namespace: trimtab
---
# To ask whether a caller may read a metric.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: trimtab-auth-delegator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:auth-delegator"}
subjects:
  - {kind: ServiceAccount, name: trimtab, namespace: trimtab}
---
# To learn which certificate the API server calls with.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: trimtab-authentication-reader
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects:
  - {kind: ServiceAccount, name: trimtab, namespace: trimtab}
