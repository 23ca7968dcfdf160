# A whole installation, for Argo CD in the namespace argocd. docs/reference/install.md has the options.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs: {app.kubernetes.io/name: appset-guard}
    includeTemplates: true
resources:
  - options.yaml
  - namespace.yaml
  - rbac.yaml
  - certificate-rbac.yaml
  - entry-rbac.yaml
  - mark-rbac.yaml
  - instance
  - policy.yaml
  - deployment.yaml
  - disruption-budget.yaml
  - service.yaml
  - network-policy.yaml
  - ../chart/files/webhooks
