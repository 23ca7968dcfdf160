# The CRD accepts a matrix of three, and Argo CD's controller then generates nothing from it.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - list:
              elements: [{env: dev}, {env: prod}]
          - list:
              elements: [{region: north}, {region: south}]
          - list:
              elements: [{part: web}, {part: api}]
  template:
    metadata:
      name: "{{ .part }}-{{ .env }}-{{ .region }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/shop.git
        targetRevision: main
        path: "apps/{{ .part }}"
      destination:
        server: https://kubernetes.default.svc
        namespace: "shop-{{ .env }}-{{ .region }}"
