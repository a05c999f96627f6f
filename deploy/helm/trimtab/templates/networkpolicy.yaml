{{- if (.Values.networkPolicy).enabled }}
{{- $policy := .Values.networkPolicy }}
{{- if and (not $policy.from) (or .Values.serviceMonitor.enabled (.Values.ingress).enabled) }}
{{- fail "networkPolicy.from is empty, which would shut out the Prometheus of serviceMonitor and the controller of ingress" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "trimtab.metadata" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "trimtab.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    {{- /* A rule with no peers would let everyone in. */}}
    {{- with $policy.from }}
    - ports: [{protocol: TCP, port: {{ $.Values.port }}}]
      from: {{ toJson . }}
    {{- end }}
    {{- if .Values.externalMetrics.enabled }}
    - ports: [{protocol: TCP, port: {{ .Values.externalMetrics.port }}}]
      {{- with $policy.externalMetricsFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
    {{- range . }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}
{{- end }}
