{{- $rbac := .Values.rbac }}
{{- $teams := include "trimtab.servesTeams" . }}
{{- if $teams }}
{{- $kinds := $rbac.kinds | default (list "Deployment" "StatefulSet") }}
{{- $rbac = mergeOverwrite (deepCopy $rbac) (dict "kinds" $kinds "write" true "pods" true "freeze" true) }}
{{- end }}
{{- $name := include "trimtab.clusterName" . }}
{{- $known := dict
  "Deployment" "deployments.apps"
  "StatefulSet" "statefulsets.apps"
  "ReplicaSet" "replicasets.apps"
  "ReplicationController" "replicationcontrollers."
  "LeaderWorkerSet" "leaderworkersets.leaderworkerset.x-k8s.io"
  "Rollout" "rollouts.argoproj.io"
  "RoleBasedGroupScalingAdapter" "rolebasedgroupscalingadapters.workloads.x-k8s.io" }}
{{- $custom := list }}
{{- if and (or $rbac.write $rbac.temporal $rbac.pods) (not $rbac.kinds) }}
{{- fail "rbac.pods, rbac.write and rbac.temporal need rbac.kinds, such as [Deployment]" }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
{{ include "trimtab.metadata" . }}
  {{- with (.Values.serviceAccount).annotations }}
  annotations: {{ toJson . }}
  {{- end }}
{{- if $rbac.kinds }}
{{- $role := ternary "ClusterRole" "Role" (empty $rbac.namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata: {name: "{{ $name }}:workloads", namespace: {{ quote $rbac.namespace }}}
rules:
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
  {{- range $rbac.kinds }}
  {{- if not (hasKey $known .) }}
  {{- if not (regexMatch "^[a-z0-9-]+[.][a-z0-9.-]+$" .) }}
  {{- fail (printf "rbac.kinds: %q is none of %s, nor of the form PLURAL.GROUP" . (keys $known | sortAlpha | join ", ")) }}
  {{- end }}
  {{- $custom = append $custom . }}
  {{- end }}
  {{- $parts := splitn "." 2 (get $known . | default .) }}
  - apiGroups: [{{ quote $parts._1 }}]
    resources: [{{ quote $parts._0 }}{{ if eq . "RoleBasedGroupScalingAdapter" }}, rolebasedgroups{{ end }}]
    verbs: [list, watch{{ if $rbac.write }}, get{{ end }}]
  {{- if $rbac.write }}
  - apiGroups: [{{ quote $parts._1 }}]
    resources: ["{{ $parts._0 }}/scale"{{ if eq . "RoleBasedGroupScalingAdapter" }}, rolebasedgroups{{ end }}]
    verbs: [patch]
  {{- end }}
  {{- end }}
  {{- if $rbac.write }}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
  {{- end }}
  {{- if $rbac.pods }}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  {{- end }}
  {{- if $teams }}
  - {apiGroups: [trimtab.dev], resources: [autoscalers], verbs: [list, watch]}
  - {apiGroups: [trimtab.dev], resources: [autoscalers/status], verbs: [patch]}
  {{- end }}
  {{- if $rbac.temporal }}
  - {apiGroups: [temporal.io], resources: [workerdeployments, temporalworkerdeployments], verbs: [list, watch]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata: {name: "{{ $name }}:workloads", namespace: {{ quote $rbac.namespace }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: "{{ $name }}:workloads"}
{{ include "trimtab.subjects" . }}
{{- end }}
{{- if $custom }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "{{ $name }}:definitions"}
rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], resourceNames: {{ toJson $custom }}, verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "{{ $name }}:definitions"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "{{ $name }}:definitions"}
{{ include "trimtab.subjects" . }}
{{- end }}
{{- if or $rbac.write $rbac.freeze }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "trimtab.metadata" . }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  {{- if $rbac.write }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "trimtab.name" . | quote }}]
    verbs: [get, update]
  {{- end }}
  {{- if $rbac.freeze }}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [trimtab-freeze], verbs: [get]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "trimtab.metadata" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "trimtab.name" . | quote }}}
{{ include "trimtab.subjects" . }}
{{- end }}
{{- if .Values.externalMetrics.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "{{ $name }}:reviews"}
rules:
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "{{ $name }}:reviews"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "{{ $name }}:reviews"}
{{ include "trimtab.subjects" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "{{ $name }}:authentication", namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
{{ include "trimtab.subjects" . }}
{{- end }}
