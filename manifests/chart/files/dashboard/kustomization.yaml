apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: appset-guard-dashboard
    namespace: appset-guard
    files: [appset-guard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
