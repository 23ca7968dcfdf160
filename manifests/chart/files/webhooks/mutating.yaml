# Sets and Jobs are defaulted only as they are created: on update, a default could overturn an explicit
# `false` in a set, and would make every write of a Job fail, because its Pod template is immutable.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: appset-guard
  annotations: {admissions.enforcer/disabled: "true"}
webhooks:
  - name: argocd.mutate.appset-guard.io
    rules:
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [applicationsets, applications]
        operations: [CREATE]
        scope: "*"
    matchConditions:
      - &not-made-by-a-controller
        name: not-made-by-a-controller
        expression: |-
          !object.metadata.?ownerReferences.orValue([]).exists(r, r.?controller.orValue(false))
    clientConfig: &mutate
      service: {name: appset-guard, namespace: appset-guard, path: /mutate}
    namespaceSelector: &most-namespaces
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [appset-guard, kube-system]}
    <<: &common
      admissionReviewVersions: [v1]
      failurePolicy: Ignore
      reinvocationPolicy: IfNeeded
      sideEffects: None
      timeoutSeconds: 5

  - name: jobs.mutate.appset-guard.io
    rules: &jobs
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [CREATE]
        scope: "*"
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [cronjobs]
        operations: [CREATE, UPDATE]
        scope: "*"
    matchConditions:
      - name: ignores-resource-updates
        expression: |-
          [object.?metadata, object.?spec.?jobTemplate.?metadata].exists(m,
            'argocd.argoproj.io/ignore-resource-updates' in m.?annotations.orValue({}))
      - *not-made-by-a-controller
    clientConfig: *mutate
    namespaceSelector: *most-namespaces
    <<: *common

  # Opt-in: every Job and CronJob of a namespace with this label, whatever its annotations.
  - name: ignore-resource-updates.mutate.appset-guard.io
    rules: *jobs
    matchConditions:
      - *not-made-by-a-controller
    clientConfig:
      service: {name: appset-guard, namespace: appset-guard, path: /mutate/ignore-resource-updates}
    namespaceSelector:
      matchLabels:
        appset-guard.io/ignore-resource-updates: "true"
      <<: *most-namespaces
    <<: *common
