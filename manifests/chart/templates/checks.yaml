{{- /* What values.schema.json cannot say, or not in plain words. */ -}}
{{- $argocd := .Values.argocd }}
{{- if has .Release.Namespace $argocd.namespaces }}
  {{- fail (printf "the webhook leaves out its own namespace, so in %q it would not see Argo CD's objects; use --namespace appset-guard --create-namespace" .Release.Namespace) }}
{{- end }}
{{- range $argocd.namespaces }}
  {{- if has . (append $.Values.excludedNamespaces "kube-system") }}
    {{- fail (printf "%q is in argocd.namespaces, but the webhook leaves it out" .) }}
  {{- end }}
{{- end }}
{{- if not (or $argocd.namespaces $argocd.discover) }}
  {{- fail "name a namespace in argocd.namespaces, or set argocd.discover" }}
{{- end }}

{{- with .Values.certificates }}
  {{- if ne (eq .source "supplied") (not (empty .ca)) }}
    {{- fail "certificates.ca and certificates.source=supplied go together" }}
  {{- end }}
  {{- if and .issuerRef (ne .source "cert-manager") }}
    {{- fail "certificates.issuerRef needs certificates.source=cert-manager" }}
  {{- end }}
{{- end }}
{{- if and .Values.clientCertificates.names (not .Values.clientCertificates.ca) }}
  {{- fail "clientCertificates.names needs clientCertificates.ca" }}
{{- end }}

{{- with dig "limits" "memory" "" (.Values.resources | default dict) }}
  {{- $limit := mulf (trimAll "MGi" .) (ternary 1024 1 (hasSuffix "Gi" .)) | int }}
  {{- $needed := add $.Values.requestMemoryMiB 256 }}
  {{- if lt $limit $needed }}
    {{- fail (printf "resources.limits.memory is %s, but requestMemoryMiB and the view of the cluster need at least %dMi" . $needed) }}
  {{- end }}
{{- end }}
