# A PrometheusRule for the job appset-guard.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: {app.kubernetes.io/name: appset-guard}
resources:
  - ../chart/files/alerts
