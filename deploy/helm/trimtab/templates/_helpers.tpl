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

{{- define "trimtab.image" -}}
{{- $image := .Values.image -}}
{{- $tag := $image.tag | default (ternary .Chart.AppVersion "" (empty $image.digest)) -}}
{{ $image.repository }}
{{- with $tag }}:{{ ternary . (int64 .) (kindIs "string" .) }}{{ end }}
{{- with $image.digest }}@{{ . }}{{ end }}
{{- end }}

{{/* Refuses a name that the chart uses itself, since an upgrade would merge the two without a word. */}}
{{- define "trimtab.checkPod" -}}
{{- range $key, $_ := include "trimtab.labels" . | fromYaml }}
{{- if hasKey ($.Values.podLabels | default dict) $key }}
{{- fail (printf "podLabels: the chart sets %s itself" $key) }}
{{- end }}
{{- end }}
{{- range .Values.extraVolumes }}
{{- if regexMatch "^(config|tls|secret-[0-9]+)$" .name }}
{{- fail (printf "extraVolumes: the name %q is reserved for a volume of the chart" .name) }}
{{- end }}
{{- end }}
{{- range .Values.extraContainers }}
{{- if eq .name "trimtab" }}
{{- fail "extraContainers: the name \"trimtab\" is that of the chart's container" }}
{{- end }}
{{- end }}
{{- if eq (.Values.existingConfigMap | default "") (include "trimtab.name" .) }}
{{- fail (printf "existingConfigMap: %q is the name of the chart's own ConfigMap" .Values.existingConfigMap) }}
{{- end }}
{{- end }}
