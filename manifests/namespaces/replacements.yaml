apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: namespaces
replacements:
  # Our namespace, where kustomize does not know that it stands.
  - source: {kind: ServiceAccount, name: appset-guard, fieldPath: metadata.namespace}
    targets:
      - select: {group: admissionregistration.k8s.io, name: appset-guard}
        fieldPaths:
          - webhooks.*.clientConfig.service.namespace
          - webhooks.*.namespaceSelector.matchExpressions.0.values.0
      - select: {name: appset-guard, annotationSelector: cert-manager.io/inject-ca-from}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 0}
      - select: {kind: Certificate, name: appset-guard}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ., index: 1}
      - select: {kind: RoleBinding, labelSelector: app.kubernetes.io/name=appset-guard}
        fieldPaths: [subjects.0.namespace]
  # Argo CD's, since `namespace` moves these Roles along with everything else.
  - source:
      kind: Deployment
      name: appset-guard
      fieldPath: spec.template.spec.containers.0.args.6
      options: {delimiter: =, index: 1}
    targets:
      - select: {group: rbac.authorization.k8s.io, name: appset-guard-settings}
        fieldPaths: [metadata.namespace]
      - select: {group: rbac.authorization.k8s.io, name: appset-guard-clusters}
        fieldPaths: [metadata.namespace]
