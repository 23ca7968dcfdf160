# Lets the webhook requeue sets whose rollout is stalled on a stale entry. See docs/reference/rollout.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: {app.kubernetes.io/name: appset-guard}
resources:
  - rbac.yaml
patches:
  - target: {kind: Deployment, name: appset-guard}
    patch: |-
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --requeue-stale-entries}
