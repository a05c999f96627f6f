{{- include "trimtab.checkPod" . -}}
apiVersion: apps/v1
kind: Deployment
{{ include "trimtab.metadata" . }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if .Values.hostNetwork }}
    {{- /* One more pod would wait for ever where each node has the ports in use. */}}
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
    {{- else }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels:
      {{- include "trimtab.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "trimtab.labels" . | nindent 8 }}
        {{- range $key, $value := .Values.podLabels }}
        {{ quote $key }}: {{ quote $value }}
        {{- end }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      serviceAccountName: {{ include "trimtab.name" . | quote }}
      automountServiceAccountToken: {{ not (empty (include "trimtab.usesKubernetes" .)) }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      {{- with .Values.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      imagePullSecrets:
        {{- range .Values.image.pullSecrets }}
        - name: {{ quote . }}
        {{- end }}
      topologySpreadConstraints:
        {{- $overNodes := dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway" }}
        {{- $ownPods := dict "matchLabels" (include "trimtab.selector" . | fromYaml) }}
        {{- range .Values.topologySpreadConstraints | default (list $overNodes) }}
        - {{ set (deepCopy .) "labelSelector" (dig "labelSelector" $ownPods .) | toJson }}
        {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: trimtab
          image: {{ include "trimtab.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [run, --config, /etc/trimtab/config]
          {{- with .Values.extraEnv }}
          env: {{ toJson . }}
          {{- end }}
          ports:
            - {name: http, containerPort: {{ .Values.port }}}
            {{- if .Values.externalMetrics.enabled }}
            - {name: external, containerPort: {{ .Values.externalMetrics.port }}}
            {{- end }}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/trimtab/config, readOnly: true}
            {{- if .Values.externalMetrics.enabled }}
            - {name: tls, mountPath: /etc/trimtab/tls, readOnly: true}
            {{- end }}
            {{- range $index, $name := .Values.secrets }}
            - {name: secret-{{ $index }}, mountPath: {{ printf "/etc/trimtab/secrets/%s" $name | quote }}, readOnly: true}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
        {{- range .Values.extraContainers }}
        - {{ toJson . }}
        {{- end }}
      volumes:
        {{- if .Values.existingConfigMap }}
        - name: config
          projected:
            sources:
              - configMap: {name: {{ quote .Values.existingConfigMap }}}
              - configMap: {name: {{ include "trimtab.name" . | quote }}}
        {{- else }}
        - {name: config, configMap: {name: {{ include "trimtab.name" . | quote }}}}
        {{- end }}
        {{- if .Values.externalMetrics.enabled }}
        - {name: tls, secret: {secretName: {{ printf "%s-tls" (include "trimtab.name" .) | quote }}}}
        {{- end }}
        {{- range $index, $name := .Values.secrets }}
        - {name: secret-{{ $index }}, secret: {secretName: {{ quote $name }}}}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "trimtab.metadata" . }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "trimtab.selector" . | nindent 6 }}
