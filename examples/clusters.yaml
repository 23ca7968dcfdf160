# Cluster Secrets need no credentials to be checked or rendered.
apiVersion: v1
kind: Secret
metadata:
  name: cluster-north
  namespace: argocd
  labels:
    argocd.argoproj.io/secret-type: cluster
    tier: web
stringData:
  name: north
  server: https://north.example.com
---
apiVersion: v1
kind: Secret
metadata:
  name: cluster-south
  namespace: argocd
  labels:
    argocd.argoproj.io/secret-type: cluster
    tier: web
stringData:
  name: south
  server: https://south.example.com
