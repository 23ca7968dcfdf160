# No selector matches an API server on every cluster, so these rules name no peer. They close the other ports,
# and keep a namespace's default-deny policy from cutting the webhook off. docs/reference/security.md narrows them.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: appset-guard
  namespace: appset-guard
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: appset-guard}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{protocol: TCP, port: 8443}]
    - ports: [{protocol: TCP, port: 8080}]
  egress:
    - {}
