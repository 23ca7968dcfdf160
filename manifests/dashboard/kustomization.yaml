# A dashboard, in a ConfigMap with the label that Grafana's sidecar looks for.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: {app.kubernetes.io/name: appset-guard}
resources:
  - ../chart/files/dashboard
