# One Application for each environment on each cluster of the "web" tier.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: guestbook
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - clusters:
              selector:
                matchLabels:
                  tier: web
          - list:
              elements:
                - environment: staging
                - environment: production
  template:
    metadata:
      name: 'guestbook-{{ .name }}-{{ .environment }}'
      annotations:
        argocd.argoproj.io/manifest-generate-paths: .;/base
    spec:
      project: default
      source:
        repoURL: https://git.example.com/shop/guestbook.git
        targetRevision: main
        path: 'overlays/{{ .environment }}'
        kustomize:
          commonAnnotations:
            summary: |
              Guestbook for {{ .environment }},
              on {{ .name }}.
      destination:
        server: '{{ .server }}'
        namespace: 'guestbook-{{ .environment }}'
      syncPolicy:
        syncOptions: [CreateNamespace=true]
