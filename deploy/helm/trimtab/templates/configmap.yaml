apiVersion: v1
kind: ConfigMap
{{ include "trimtab.metadata" . }}
data:
  chart.toml: |
    server.listen = {{ printf "%s:%d" .Values.address (int .Values.port) | quote }}
    {{- if include "trimtab.usesKubernetes" . }}
    kubernetes.lease = { name = {{ include "trimtab.name" . | quote }}, namespace = {{ .Release.Namespace | quote }} }
    {{- end }}
    {{- if or .Values.rbac.freeze (include "trimtab.servesTeams" .) }}
    kubernetes.freeze = true
    {{- end }}
    {{- if include "trimtab.servesTeams" . }}
    autoscalers = { {{ with .Values.rbac.namespace }}namespaces = [{{ quote . }}]{{ end }} }
    {{- end }}
    {{- if .Values.externalMetrics.enabled }}
    external_metrics.listen = {{ printf "%s:%d" .Values.address (int .Values.externalMetrics.port) | quote }}
    external_metrics.cert_file = "../tls/tls.crt"
    external_metrics.key_file = "../tls/tls.key"
    {{- end }}
  {{- if not .Values.existingConfigMap }}
  trimtab.toml: {{ .Values.config | toJson }}
  {{- else if ne (trim (.Values.config | default "")) `prometheus.url = "http://prometheus-operated.monitoring:9090"` }}
  {{- /* The default would clash with the address in the user's files, and the usual key with one of their names. */}}
  chart-config.toml: {{ .Values.config | default "" | toJson }}
  {{- end }}
