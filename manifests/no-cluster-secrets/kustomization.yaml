# Gives up the right to read the Secrets in Argo CD's namespaces. docs/reference/security.md says what that costs.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {group: rbac.authorization.k8s.io, name: appset-guard-clusters}
    patch: "{$patch: delete, kind: Any, metadata: {name: any}}"
