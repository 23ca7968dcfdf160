{{- /*
Names do not depend on the release. A cluster has one guard, so the plugin and the commands that switch it off
can count on them, and Helm refuses a second release.
*/ -}}

{{- define "appset-guard.selector" -}}
app.kubernetes.io/name: appset-guard
{{- end }}

{{- define "appset-guard.labels" -}}
{{ include "appset-guard.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- /* On even if absent, as it is after `helm upgrade --reuse-values` from a release that lacked the value. */ -}}
{{- define "appset-guard.privateEntries" -}}
{{ if ne (toString .Values.privateEntries) "false" }}true{{ end }}
{{- end }}

{{- /* The same. */ -}}
{{- define "appset-guard.marks" -}}
{{ if ne (toString .Values.marks) "false" }}true{{ end }}
{{- end }}

{{- /* The defaults of values.yaml again, for the same reason. */ -}}
{{- define "appset-guard.port" }}{{ .Values.port | default 10250 | int }}{{ end }}
{{- define "appset-guard.previousPort" }}{{ .Values.previousPort | default 8443 | int }}{{ end }}
{{- define "appset-guard.metricsPort" }}{{ .Values.metricsPort | default 8080 | int }}{{ end }}

{{- /* The metadata of an object in the release's namespace. Takes (list $ NAME [LABELS]). */ -}}
{{- define "appset-guard.metadata" -}}
{{- $root := first . -}}
{{- $labels := include "appset-guard.labels" $root | fromYaml -}}
{{- range slice . 2 }}{{ $labels = merge $labels . }}{{ end -}}
metadata:
  name: {{ index . 1 }}
  namespace: {{ $root.Release.Namespace | quote }}
  labels: {{- toYaml $labels | nindent 4 }}
{{- end }}

{{- /*
The start of a Role and the whole of its binding to the webhook; the Role's rules follow. Takes
(list $ NAME NAMESPACE). With an empty namespace they are a ClusterRole and a ClusterRoleBinding.
*/ -}}
{{- define "appset-guard.grant" -}}
{{- $root := first . -}}
{{- $name := index . 1 -}}
{{- $kind := ternary "ClusterRole" "Role" (empty (last .)) -}}
{{- $metadata := dict "name" $name "labels" (include "appset-guard.labels" $root | fromYaml) -}}
{{- with last . }}{{ $_ := set $metadata "namespace" . }}{{ end -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: {{ $root.Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules:
{{- end }}
