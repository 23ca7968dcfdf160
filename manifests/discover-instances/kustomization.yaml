# Takes every namespace that holds Argo CD's ConfigMaps for an instance. See docs/reference/webhook.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: {app.kubernetes.io/name: appset-guard}
resources:
  - rbac.yaml
patches:
  - target: {kind: Role|RoleBinding, name: appset-guard-settings}
    patch: "{$patch: delete, kind: Any, metadata: {name: any}}"
  - target: {kind: Deployment, name: appset-guard}
    patch: |-
      - {op: test, path: /spec/template/spec/containers/0/args/6, value: --argocd-namespace=argocd}
      - {op: remove, path: /spec/template/spec/containers/0/args/6}
