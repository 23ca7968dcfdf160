apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: argocd-namespace
replacements:
  - source: {kind: ConfigMap, name: appset-guard-options, fieldPath: data.argocdNamespace}
    targets:
      # The base's own flag, and not one that was added for another instance.
      - select: {kind: Deployment, name: appset-guard}
        fieldPaths: ["spec.template.spec.containers.[name=^webhook$].args.[=^--argocd-namespace=argocd$]"]
        options: {delimiter: =, index: 1}
      - select: {group: rbac.authorization.k8s.io, name: appset-guard-settings}
        fieldPaths: [metadata.namespace]
      - select: {group: rbac.authorization.k8s.io, name: appset-guard-clusters}
        fieldPaths: [metadata.namespace]
