apiVersion: v1
kind: Service
{{ include "appset-guard.metadata" (list $ "appset-guard") }}
spec:
  selector: {{- include "appset-guard.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
{{- with .Values.networkPolicy }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "appset-guard.metadata" (list $ "appset-guard") }}
spec:
  podSelector:
    matchLabels: {{- include "appset-guard.selector" $ | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- /* By number, since several network plugins ignore or widen a named port. */}}
    - ports:
        - {protocol: TCP, port: {{ include "appset-guard.port" $ }}}
        - {protocol: TCP, port: {{ include "appset-guard.previousPort" $ }}}
      {{- with .webhookFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    - ports: [{protocol: TCP, port: {{ include "appset-guard.metricsPort" $ }}}]
      {{- with .metricsFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
  egress:
    {{- with .egressTo }}
    - to: {{- toYaml . | nindent 8 }}
    {{- else }}
    - {}
    {{- end }}
{{- end }}
{{- end }}
