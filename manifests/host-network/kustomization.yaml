# Uses the node's network, where the API server cannot reach Pods, as on EKS with Calico or Cilium as an overlay.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  # On a node, the kubelet has 10250, and 8080 is often taken.
  - target: {kind: ConfigMap, name: appset-guard-options}
    patch: |-
      kind: ConfigMap
      metadata: {name: appset-guard-options}
      data: {port: "8443", metricsPort: "8444"}
  # A node's port fits one replica, so with no node to spare an old one must go first.
  - target: {kind: Deployment, name: appset-guard}
    patch: |-
      kind: Deployment
      metadata: {name: appset-guard}
      spec:
        strategy:
          rollingUpdate: {maxUnavailable: 1}
        template:
          spec: {hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet}
  # No other Pod Security level allows it.
  - target: {kind: Namespace, labelSelector: app.kubernetes.io/name=appset-guard}
    patch: |-
      kind: Namespace
      metadata:
        name: appset-guard
        labels: {pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
transformers:
  - ../options
