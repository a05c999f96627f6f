{{- if and (include "trimtab.servesTeams" .) (ne .Values.autoscalers.install false) }}
{{- /* Deleting the definition would delete every team's objects, so it outlasts the release. */}}
{{- $kept := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" }}
{{- $definition := .Files.Get "autoscaler-definition.yaml" | fromYaml }}
{{- $_ := set $definition.metadata "annotations" $kept }}
{{ toYaml $definition }}
{{- range $role, $verbs := dict "view" (list "get" "list" "watch") "edit" (list "create" "update" "patch" "delete" "deletecollection") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "{{ include "trimtab.clusterName" $ }}:{{ $role }}"
  labels: {rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"}
rules:
  - {apiGroups: [trimtab.dev], resources: [autoscalers], verbs: {{ toJson $verbs }}}
{{- end }}
{{- end }}
