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

{{- $port := include "appset-guard.port" . }}
{{- $metricsPort := include "appset-guard.metricsPort" . }}
{{- if has $metricsPort (list $port (include "appset-guard.previousPort" .)) }}
  {{- fail "metricsPort must differ from port and previousPort" }}
{{- end }}
{{- if .Values.hostNetwork }}
  {{- if has "10250" (list $port $metricsPort) }}
    {{- fail "with hostNetwork, port 10250 is the kubelet's; set port and metricsPort to two that are free on the nodes, such as 8443 and 8444" }}
  {{- end }}
  {{- if or (lt (int $port) 1024) (lt (int $metricsPort) 1024) }}
    {{- fail "with hostNetwork, a port below 1024 needs a privilege that the webhook does not have" }}
  {{- end }}
  {{- with .Values.networkPolicy }}
    {{- if and .enabled (or .webhookFrom .metricsFrom .egressTo) }}
      {{- fail "a NetworkPolicy does not restrict Pods with hostNetwork; move the peers of networkPolicy to the nodes' firewall" }}
    {{- end }}
  {{- end }}
{{- end }}

{{- with dig "limits" "memory" "" (.Values.resources | default dict) }}
  {{- $limit := mulf (trimAll "MGi" .) (ternary 1024 1 (hasSuffix "Gi" .)) | int }}
  {{- $needed := add $.Values.requestMemoryMiB 256 }}
  {{- if lt $limit $needed }}
    {{- fail (printf "resources.limits.memory is %s, but requestMemoryMiB and the view of the cluster need at least %dMi" . $needed) }}
  {{- end }}
{{- end }}
