# The webhook's rights in the namespace of one instance of Argo CD.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs: {app.kubernetes.io/name: appset-guard}
resources:
  - rbac.yaml
