# What Trimtab needs in order to watch and write workloads. Leave out the kinds that you do not scale. If all your
# targets are in one namespace, a RoleBinding there can take the place of the ClusterRoleBinding.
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
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-workloads
rules:
  # To watch.
  - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [get, list, watch]}
  - {apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets], verbs: [get, list, watch]}
  - {apiGroups: [argoproj.io], resources: [rollouts], verbs: [get, list, watch]}
  - apiGroups: [workloads.x-k8s.io]
    resources: [rolebasedgroups, rolebasedgroupscalingadapters]
    verbs: [get, list, watch]
  - {apiGroups: [temporal.io], resources: [workerdeployments, temporalworkerdeployments], verbs: [list, watch]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
  # For `resource` and `each.pod`.
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  # For `[autoscalers]`.
  - {apiGroups: [trimtab.dev], resources: [autoscalers], verbs: [list, watch]}
  - {apiGroups: [trimtab.dev], resources: [autoscalers/status], verbs: [patch]}
  # To write.
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments/scale, statefulsets/scale], verbs: [patch]}
  - {apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets/scale], verbs: [patch]}
  - {apiGroups: [argoproj.io], resources: [rollouts/scale], verbs: [patch]}
  - {apiGroups: [workloads.x-k8s.io], resources: [rolebasedgroups, rolebasedgroupscalingadapters/scale], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: trimtab-workloads
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: trimtab-workloads}
subjects:
  - {kind: ServiceAccount, name: trimtab, namespace: trimtab}
---
# To elect the one instance that writes, and to follow freezes.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trimtab-lease
  namespace: trimtab
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: trimtab-lease
  namespace: trimtab
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: trimtab-lease}
subjects:
  - {kind: ServiceAccount, name: trimtab, namespace: trimtab}
