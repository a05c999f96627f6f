{{- if (.Values.ingress).enabled }}
{{- $ingress := .Values.ingress }}
{{- $host := required "ingress.enabled needs ingress.host, such as trimtab.example.com" $ingress.host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "trimtab.metadata" . }}
  {{- with $ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls: [{hosts: [{{ quote $host }}], secretName: {{ quote . }}}]
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Exact
            backend: {service: {name: {{ include "trimtab.name" . | quote }}, port: {name: http}}}
{{- end }}
