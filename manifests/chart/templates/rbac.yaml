apiVersion: v1
kind: ServiceAccount
{{ include "appset-guard.metadata" (list $ "appset-guard") }}
{{ include "appset-guard.grant" (list $ "appset-guard" "") }}
  - apiGroups: [argoproj.io]
    resources: [applicationsets, applications]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]

{{- range ternary (list "") .Values.argocd.namespaces .Values.argocd.discover }}
{{ include "appset-guard.grant" (list $ "appset-guard-settings" .) }}
  - apiGroups: [argoproj.io]
    resources: [appprojects]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [argocd-cm, argocd-cmd-params-cm]
    verbs: [list, watch]
  # Its image shows the version of Argo CD.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [argocd-applicationset-controller]
    verbs: [get]
{{- end }}

{{- if .Values.argocd.readClusterSecrets }}
{{- range .Values.argocd.namespaces }}
{{ include "appset-guard.grant" (list $ "appset-guard-clusters" .) }}
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch]
{{- end }}
{{- end }}

{{- if eq .Values.certificates.source "self-managed" }}
{{ include "appset-guard.grant" (list $ "appset-guard-certificates" .Release.Namespace) }}
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [appset-guard-certificates]
    verbs: [get, list, watch, update]
{{ include "appset-guard.grant" (list $ "appset-guard-certificates" "") }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [appset-guard]
    verbs: [get, list, watch, patch]
{{- end }}

{{- if include "appset-guard.privateEntries" . }}
{{ include "appset-guard.grant" (list $ "appset-guard-entries" .Release.Namespace) }}
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [appset-guard]
    verbs: [get, list, watch]
{{ include "appset-guard.grant" (list $ "appset-guard-entries" "") }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [appset-guard]
    verbs: [get, list, watch, patch]
{{- end }}

{{- if include "appset-guard.marks" . }}
{{ include "appset-guard.grant" (list $ "appset-guard-marks" "") }}
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [patch]
{{- end }}

{{- if .Values.requeue }}
{{ include "appset-guard.grant" (list $ "appset-guard-requeue" "") }}
  - apiGroups: [argoproj.io]
    resources: [applicationsets]
    verbs: [patch]
{{ include "appset-guard.grant" (list $ "appset-guard-requeue" .Release.Namespace) }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [appset-guard-requeue]
    verbs: [list, patch]
{{- end }}
---
# Bound to no one. It is what `kubectl appset approve NAME` needs, in that namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: appset-guard-approver
  labels: {{- include "appset-guard.labels" . | nindent 4 }}
rules:
  - apiGroups: [argoproj.io]
    resources: [applicationsets, applications]
    verbs: [get, list, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
