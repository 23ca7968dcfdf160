{{- if eq .Values.certificates.source "cert-manager" }}
{{- if not .Values.certificates.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "appset-guard.metadata" (list $ "appset-guard-self-signed") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "appset-guard.metadata" (list $ "appset-guard-ca") }}
spec:
  isCA: true
  commonName: appset-guard-ca
  duration: 87600h0m0s
  secretName: appset-guard-ca
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: appset-guard-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "appset-guard.metadata" (list $ "appset-guard-ca") }}
spec:
  ca: {secretName: appset-guard-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "appset-guard.metadata" (list $ "appset-guard") }}
spec:
  dnsNames: [appset-guard.{{ .Release.Namespace }}.svc]
  secretName: appset-guard-tls
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {{ .Values.certificates.issuerRef | default (dict "kind" "Issuer" "name" "appset-guard-ca") | toJson }}
{{- end }}
