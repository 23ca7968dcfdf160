# Kubernetes accepts this set, and Argo CD then creates nothing from it.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  generators:
    - list:
        elements:
          - environment: staging
          - environment: production
  template:
    metadata:
      name: 'shop-{{enviroment}}'
    spec:
      project: default
      source:
        repoURL: https://git.example.com/shop/deploy.git
        targetRevision: main
        path: 'overlays/{{environment}}'
      destination:
        server: https://kubernetes.default.svc
        namespace: 'shop-{{environment}}'
      syncPolicy:
        syncOptions:
          - CreateNamespaces=true
