# Records what would be denied, and tells the writer nothing. See docs/guides/enforce.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../fail-open
patches:
  - target: {kind: Deployment, name: appset-guard}
    patch: |-
      - {op: test, path: /spec/template/spec/containers/0/args/1, value: --mode=enforce}
      - {op: replace, path: /spec/template/spec/containers/0/args/1, value: --mode=audit}
