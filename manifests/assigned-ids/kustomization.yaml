# Leaves the user and group IDs to a platform that assigns them, as OpenShift does.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: appset-guard}
    patch: |-
      - {op: remove, path: /spec/template/spec/securityContext/runAsUser}
      - {op: remove, path: /spec/template/spec/securityContext/runAsGroup}
      - {op: remove, path: /spec/template/spec/securityContext/fsGroup}
