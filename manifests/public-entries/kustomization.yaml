# Does without private entries, and takes away the rights to keep them. Any client that reaches the port is then
# answered, so use it only with ../client-certificates or a narrow NetworkPolicy. See docs/reference/security.md.
# List it before ../discover-instances, which moves the flag.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {group: rbac.authorization.k8s.io, name: appset-guard-entries}
    patch: "{$patch: delete, kind: Any, metadata: {name: any}}"
  - target: {kind: Deployment, name: appset-guard}
    patch: |-
      - {op: test, path: /spec/template/spec/containers/0/args/8, value: --private-entries}
      - {op: remove, path: /spec/template/spec/containers/0/args/8}
