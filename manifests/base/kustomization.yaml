# The webhook, less its certificate. ../own-certificate adds one; docs/webhook.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: appset-guard
    includeSelectors: true
resources:
  - namespace.yaml
  - rbac.yaml
  - policy.yaml
  - deployment.yaml
  - service.yaml
  - validating.yaml
  - mutating.yaml
