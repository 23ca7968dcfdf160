{{- /* The entries are in files/webhooks, which the kustomize base reads too. */ -}}
{{- $leftOut := concat (list .Release.Namespace "kube-system") .Values.excludedNamespaces | uniq }}
{{- $failOpen := or (ne .Values.mode "enforce") (not .Values.failClosed) }}
{{- $suffixes := dict
  "applicationset-controller" .Values.argocd.controllerUserSuffix
  "application-controller" .Values.argocd.applicationControllerUserSuffix }}
{{- range list "validating" "mutating" }}
  {{- $configuration := $.Files.Get (printf "files/webhooks/%s.yaml" .) | fromYaml }}
  {{- $_ := set $configuration.metadata "labels" (include "appset-guard.labels" $ | fromYaml) }}
  {{- $annotations := $configuration.metadata.annotations }}
  {{- if eq $.Values.certificates.source "cert-manager" }}
    {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/appset-guard" $.Release.Namespace) }}
  {{- end }}
  {{- range $key, $value := $.Values.webhookAnnotations }}
    {{- $_ := set $annotations $key $value }}
    {{- if kindIs "invalid" $value }}{{ $_ := unset $annotations $key }}{{ end }}
  {{- end }}

  {{- range $entry := $configuration.webhooks }}
    {{- $_ := set $entry.clientConfig.service "namespace" $.Release.Namespace }}
    {{- $_ := set (first $entry.namespaceSelector.matchExpressions) "values" $leftOut }}
    {{- with $.Values.certificates.ca }}
      {{- $_ := set $entry.clientConfig "caBundle" (b64enc .) }}
    {{- end }}
    {{- if $failOpen }}
      {{- $_ := set $entry "failurePolicy" "Ignore" }}
    {{- end }}
    {{- range $condition := $entry.matchConditions }}
      {{- range $usual, $suffix := $suffixes }}
        {{- $expression := replace (squote $usual) (squote (default $usual $suffix)) $condition.expression }}
        {{- $_ := set $condition "expression" $expression }}
      {{- end }}
    {{- end }}
    {{- if eq $entry.name "resources.validate.appset-guard.io" }}
      {{- range $.Values.extraResources }}
        {{- $rule := merge (dict "apiVersions" (list "*") "operations" (list "CREATE" "UPDATE") "scope" "*") . }}
        {{- $_ := set $entry "rules" (append $entry.rules $rule) }}
      {{- end }}
    {{- end }}
  {{- end }}
---
{{ toYaml $configuration }}
{{- end }}

{{- range splitList "\n---\n" (.Files.Get "files/webhooks/own-writes.yaml") }}
  {{- $object := fromYaml . }}
  {{- $_ := set $object.metadata "labels" (include "appset-guard.labels" $ | fromYaml) }}
---
{{ toYaml $object }}
{{- end }}
