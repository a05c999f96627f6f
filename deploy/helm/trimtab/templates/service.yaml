apiVersion: v1
kind: Service
{{ include "trimtab.metadata" . }}
spec:
  selector:
    {{- include "trimtab.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.port }}, targetPort: http}
    {{- if .Values.externalMetrics.enabled }}
    - {name: external, port: {{ .Values.externalMetrics.port }}, targetPort: external}
    {{- end }}
