---
# Source: trimtab/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "trimtab"
  namespace: "trimtab"
  labels:
    app.kubernetes.io/name: trimtab
    app.kubernetes.io/instance: "trimtab"
    app.kubernetes.io/managed-by: Helm
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "trimtab:trimtab:workloads", namespace: ""}
rules:
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
  - apiGroups: ["apps"]
    resources: ["deployments"]
    verbs: [list, watch, get]
  - apiGroups: ["apps"]
    resources: ["deployments/scale"]
    verbs: [patch]
  - apiGroups: ["apps"]
    resources: ["statefulsets"]
    verbs: [list, watch, get]
  - apiGroups: ["apps"]
    resources: ["statefulsets/scale"]
    verbs: [patch]
  - apiGroups: ["apps"]
    resources: ["replicasets"]
    verbs: [list, watch, get]
  - apiGroups: ["apps"]
    resources: ["replicasets/scale"]
    verbs: [patch]
  - apiGroups: [""]
    resources: ["replicationcontrollers"]
    verbs: [list, watch, get]
  - apiGroups: [""]
    resources: ["replicationcontrollers/scale"]
    verbs: [patch]
  - apiGroups: ["leaderworkerset.x-k8s.io"]
    resources: ["leaderworkersets"]
    verbs: [list, watch, get]
  - apiGroups: ["leaderworkerset.x-k8s.io"]
    resources: ["leaderworkersets/scale"]
    verbs: [patch]
  - apiGroups: ["argoproj.io"]
    resources: ["rollouts"]
    verbs: [list, watch, get]
  - apiGroups: ["argoproj.io"]
    resources: ["rollouts/scale"]
    verbs: [patch]
  - apiGroups: ["workloads.x-k8s.io"]
    resources: ["rolebasedgroupscalingadapters", rolebasedgroups]
    verbs: [list, watch, get]
  - apiGroups: ["workloads.x-k8s.io"]
    resources: ["rolebasedgroupscalingadapters/scale", rolebasedgroups]
    verbs: [patch]
  - apiGroups: ["example.com"]
    resources: ["widgets"]
    verbs: [list, watch, get]
  - apiGroups: ["example.com"]
    resources: ["widgets/scale"]
    verbs: [patch]
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
  - {apiGroups: [temporal.io], resources: [workerdeployments, temporalworkerdeployments], verbs: [list, watch]}
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "trimtab:trimtab:definitions"}
rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], resourceNames: ["widgets.example.com"], verbs: [get]}
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "trimtab:trimtab:reviews"}
rules:
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "trimtab:trimtab:workloads", namespace: ""}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "trimtab:trimtab:workloads"}
subjects:
  - {kind: ServiceAccount, name: "trimtab", namespace: "trimtab"}
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "trimtab:trimtab:definitions"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "trimtab:trimtab:definitions"}
subjects:
  - {kind: ServiceAccount, name: "trimtab", namespace: "trimtab"}
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "trimtab:trimtab:reviews"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "trimtab:trimtab:reviews"}
subjects:
  - {kind: ServiceAccount, name: "trimtab", namespace: "trimtab"}
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "trimtab"
  namespace: "trimtab"
  labels:
    app.kubernetes.io/name: trimtab
    app.kubernetes.io/instance: "trimtab"
    app.kubernetes.io/managed-by: Helm
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: ["trimtab"]
    verbs: [get, update]
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "trimtab"
  namespace: "trimtab"
  labels:
    app.kubernetes.io/name: trimtab
    app.kubernetes.io/instance: "trimtab"
    app.kubernetes.io/managed-by: Helm
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "trimtab"}
subjects:
  - {kind: ServiceAccount, name: "trimtab", namespace: "trimtab"}
---
# Source: trimtab/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "trimtab:trimtab:authentication", namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects:
  - {kind: ServiceAccount, name: "trimtab", namespace: "trimtab"}
