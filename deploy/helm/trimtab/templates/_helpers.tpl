{{- define "trimtab.name" -}}
{{- $name := ternary .Release.Name (printf "%s-trimtab" .Release.Name) (contains "trimtab" .Release.Name) -}}
{{- /* A Service's name starts with a letter, and has no dot. */ -}}
{{- regexReplaceAll "^([0-9])" $name "t${1}" | replace "." "-" -}}
{{- end }}

{{/* For objects that are outside the release's namespace. */}}
{{- define "trimtab.clusterName" -}}
{{ .Release.Namespace }}:{{ include "trimtab.name" . }}
{{- end }}

{{- define "trimtab.selector" -}}
app.kubernetes.io/name: trimtab
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "trimtab.labels" -}}
{{ include "trimtab.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* It ends with the labels, so that more can follow. */}}
{{- define "trimtab.metadata" -}}
metadata:
  name: {{ include "trimtab.name" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "trimtab.labels" . | nindent 4 }}
{{- end }}

{{- define "trimtab.subjects" -}}
subjects:
  - {kind: ServiceAccount, name: {{ include "trimtab.name" . | quote }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}

{{/* `helm upgrade --reuse-values` leaves out a key that an older chart did not have. */}}
{{- define "trimtab.servesTeams" -}}
{{- if (.Values.autoscalers).enabled }}true{{ end -}}
{{- end }}

{{- define "trimtab.usesKubernetes" -}}
{{- if or (include "trimtab.servesTeams" .) .Values.rbac.freeze .Values.rbac.kinds .Values.externalMetrics.enabled }}true{{ end -}}
{{- end }}
