# Gives up the right to patch Applications. See docs/reference/deletion-guard.md for what that costs.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |-
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: appset-guard-marks}
      $patch: delete
  - patch: |-
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: appset-guard-marks}
      $patch: delete
  - target: {kind: Deployment, name: appset-guard}
    patch: |-
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --no-marks}
