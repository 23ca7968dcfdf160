# The webhook picks up an edit with no restart, so this name carries no hash.
apiVersion: v1
kind: ConfigMap
metadata:
  name: appset-guard-policy
  namespace: appset-guard
data:
  policy.yaml: |
    apiVersion: appset-guard.io/v1
    kind: Policy
