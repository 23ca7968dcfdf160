# Patch this, and list the transformer that copies each value to its places. It is never applied.
apiVersion: v1
kind: ConfigMap
metadata:
  name: appset-guard-options
  annotations: {config.kubernetes.io/local-config: "true"}
data:
  # For ../options. They mean what the chart's values of these names do.
  port: "10250"
  previousPort: "8443"
  metricsPort: "8080"
  requestMemoryMiB: "256"
  # For ../argocd-namespace.
  argocdNamespace: argocd
