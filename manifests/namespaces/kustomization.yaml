# List this under `transformers` if you set `namespace`. See docs/reference/install.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - replacements.yaml
