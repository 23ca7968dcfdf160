# Has the Prometheus Operator scrape each replica, as the job appset-guard.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: {app.kubernetes.io/name: appset-guard}
resources:
  - service-monitor.yaml
