{{- if .Values.externalMetrics.enabled }}
{{- $name := include "trimtab.name" . }}
{{- $secret := printf "%s-tls" $name }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $certManager := .Values.externalMetrics.certManager }}
{{- $authority := "" }}
{{- with lookup "apiregistration.k8s.io/v1" "APIService" "" "v1beta1.external.metrics.k8s.io" }}
{{- $present := printf "%s/%s" (dig "spec" "service" "namespace" "" .) (dig "spec" "service" "name" "" .) }}
{{- if ne $present (printf "%s/%s" $.Release.Namespace $name) }}
{{- fail (printf "%s is the cluster's external metrics provider already. Leave externalMetrics.enabled off, and use `write` or `trimtab manifests --for keda` or `--for prometheus-adapter`" $present) }}
{{- end }}
{{- end }}
{{- if $certManager.enabled }}
{{- if not $certManager.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: "{{ $name }}-root", namespace: {{ quote .Release.Namespace }}}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: "{{ $name }}-ca", namespace: {{ quote .Release.Namespace }}}
spec:
  isCA: true
  commonName: trimtab-ca
  duration: 87600h
  secretName: "{{ $name }}-ca"
  issuerRef: {name: "{{ $name }}-root"}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "trimtab.metadata" . }}
spec: {ca: {secretName: "{{ $name }}-ca"}}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "trimtab.metadata" . }}
spec:
  secretName: {{ quote $secret }}
  dnsNames: [{{ quote $host }}]
  issuerRef: {{ $certManager.issuerRef | default (dict "name" $name) | toJson }}
{{- else }}
{{- $files := (lookup "v1" "Secret" .Release.Namespace $secret).data }}
{{- if not $files }}
{{- $ca := genCA "trimtab-ca" 3650 }}
{{- $own := genSignedCert "trimtab" nil (list $host) 3650 $ca }}
{{- $files = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $own.Cert) "tls.key" (b64enc $own.Key) }}
{{- end }}
{{- $authority = get $files "ca.crt" }}
apiVersion: v1
kind: Secret
metadata: {name: {{ quote $secret }}, namespace: {{ quote .Release.Namespace }}}
type: kubernetes.io/tls
data: {{ toJson $files }}
{{- end }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1beta1.external.metrics.k8s.io
  {{- if $certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: "{{ .Release.Namespace }}/{{ $name }}"
  {{- end }}
spec:
  group: external.metrics.k8s.io
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {name: {{ quote $name }}, namespace: {{ quote .Release.Namespace }}, port: {{ .Values.externalMetrics.port }}}
  {{- with $authority }}
  caBundle: {{ . }}
  {{- end }}
{{- end }}
