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
  trimtab.toml: {{ .Values.config | toJson }}
