apiVersion: apps/v1
kind: Deployment
{{ include "trimtab.metadata" . }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "trimtab.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "trimtab.labels" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      serviceAccountName: {{ include "trimtab.name" . | quote }}
      automountServiceAccountToken: {{ not (empty (include "trimtab.usesKubernetes" .)) }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      imagePullSecrets:
        {{- range .Values.image.pullSecrets }}
        - name: {{ quote . }}
        {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "trimtab.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: trimtab
          {{- $tag := .Values.image.tag | default .Chart.AppVersion }}
          image: {{ printf "%s:%v" .Values.image.repository (ternary $tag (int64 $tag) (kindIs "string" $tag)) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [run, --config, /etc/trimtab/config]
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
      volumes:
        - {name: config, configMap: {name: {{ include "trimtab.name" . | quote }}}}
        {{- if .Values.externalMetrics.enabled }}
        - {name: tls, secret: {secretName: {{ printf "%s-tls" (include "trimtab.name" .) | quote }}}}
        {{- end }}
        {{- range $index, $name := .Values.secrets }}
        - {name: secret-{{ $index }}, secret: {secretName: {{ quote $name }}}}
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
