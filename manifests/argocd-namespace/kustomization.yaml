# List this under `transformers` if you set argocdNamespace in ../base/options.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - replacements.yaml
