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
    # By number, since several network plugins ignore or widen a named port. The second is `previousPort`.
    - ports: [{protocol: TCP, port: 10250}, {protocol: TCP, port: 8443}]
    - ports: [{protocol: TCP, port: 8080}]
  egress:
    - {}
