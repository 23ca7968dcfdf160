apiVersion: v1
kind: ConfigMap
{{ include "appset-guard.metadata" (list $ "appset-guard-policy") }}
data:
  policy.yaml: {{ toJson .Values.policy }}
{{- with .Values.clientCertificates.ca }}
---
apiVersion: v1
kind: ConfigMap
{{ include "appset-guard.metadata" (list $ "appset-guard-client-ca") }}
data:
  ca.crt: {{ toJson . }}
{{- end }}
