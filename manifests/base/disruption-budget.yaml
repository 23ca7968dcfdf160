# Not minAvailable, which would block the draining of a node if there were only one replica.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: appset-guard
  namespace: appset-guard
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: appset-guard}
