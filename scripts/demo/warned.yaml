# Argo CD compares sync options exactly, so this one protects nothing.
apiVersion: v1
kind: ConfigMap
metadata:
  name: ledger
  namespace: shop
  annotations:
    argocd.argoproj.io/sync-options: prune=false
