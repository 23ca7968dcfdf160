{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "appset-guard.metadata" (list $ "appset-guard" .Values.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels: {{- include "appset-guard.selector" . | nindent 6 }}
  endpoints:
    - {port: metrics, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
{{- if .Values.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "appset-guard.metadata" (list $ "appset-guard" .Values.alerts.labels) }}
spec: {{- (.Files.Get "files/alerts/alerts.yaml" | fromYaml).spec | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "appset-guard.metadata" (list $ "appset-guard-dashboard" .Values.dashboard.labels) }}
data:
  appset-guard.json: {{ .Files.Get "files/dashboard/appset-guard.json" | toJson }}
{{- end }}
