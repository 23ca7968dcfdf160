{{- $selfManaged := eq .Values.certificates.source "self-managed" -}}
{{- $port := include "appset-guard.port" . -}}
{{- $metricsPort := include "appset-guard.metricsPort" . -}}
apiVersion: apps/v1
kind: Deployment
{{ include "appset-guard.metadata" (list $ "appset-guard") }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "appset-guard.selector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    {{- /* A node's port fits one replica, so with no node to spare an old one must go first. Never the only one. */}}
    rollingUpdate: {maxUnavailable: {{ if and .Values.hostNetwork (gt (int .Values.replicas) 1) }}1{{ else }}0{{ end }}}
  template:
    metadata:
      labels: {{- merge (include "appset-guard.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: appset-guard
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "appset-guard.selector" $ | nindent 14 }}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
      {{- range $field, $value := pick .Values "affinity" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- with $value }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: webhook
          {{- with .Values.image }}
          image: "{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}"
          {{- end }}
          args:
            - serve
            - --mode={{ .Values.mode }}
            {{- if $selfManaged }}
            - --certificate-secret=appset-guard-certificates
            {{- else }}
            - --tls-cert=/etc/appset-guard/tls/tls.crt
            - --tls-key=/etc/appset-guard/tls/tls.key
            {{- end }}
            - --listen=:{{ $port }}
            - --metrics-listen=:{{ $metricsPort }}
            - --policy=/etc/appset-guard/policy/policy.yaml
            - --request-memory-mib={{ int .Values.requestMemoryMiB }}
            {{- if include "appset-guard.privateEntries" . }}
            - --private-entries
            {{- end }}
            {{- if not .Values.argocd.discover }}
            {{- range .Values.argocd.namespaces }}
            - --argocd-namespace={{ . }}
            {{- end }}
            {{- end }}
            {{- if .Values.clientCertificates.ca }}
            - --client-ca=/etc/appset-guard/client-ca/ca.crt
            {{- end }}
            {{- range .Values.clientCertificates.names }}
            - {{ print "--client-name=" . | quote }}
            {{- end }}
            {{- if not (include "appset-guard.marks" .) }}
            - --no-marks
            {{- end }}
            {{- if .Values.requeue }}
            - --requeue-stale-entries
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: https, containerPort: {{ $port }}}
            - {name: metrics, containerPort: {{ $metricsPort }}}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 10
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policy, mountPath: /etc/appset-guard/policy, readOnly: true}
            {{- if not $selfManaged }}
            - {name: tls, mountPath: /etc/appset-guard/tls, readOnly: true}
            {{- end }}
            {{- if .Values.clientCertificates.ca }}
            - {name: client-ca, mountPath: /etc/appset-guard/client-ca, readOnly: true}
            {{- end }}
      volumes:
        - name: policy
          configMap: {name: appset-guard-policy}
        {{- if not $selfManaged }}
        - name: tls
          secret: {secretName: appset-guard-tls, defaultMode: 0440}
        {{- end }}
        {{- if .Values.clientCertificates.ca }}
        - name: client-ca
          configMap: {name: appset-guard-client-ca}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "appset-guard.metadata" (list $ "appset-guard") }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "appset-guard.selector" . | nindent 6 }}
