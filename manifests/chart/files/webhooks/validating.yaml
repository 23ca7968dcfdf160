# Entries fail open, except the three that guard deletions which nothing could stop later.
# Deleting this object switches all checks off: no webhook can stand in the way.
# Rules spell out the default scope, or a server-side apply would conflict with an earlier client-side one.
# The webhook adds a private copy of each entry, and switches the original off: see docs/reference/security.md.
# `kubectl appset version` knows some conditions by name: see plugin/commands/guard/inquiry.cpp.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: appset-guard
  # Otherwise AKS rewrites every namespaceSelector, and the next apply conflicts with it.
  annotations: {admissions.enforcer/disabled: "true"}
webhooks:
  - name: argocd.validate.appset-guard.io
    rules:
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [applicationsets, applications, appprojects]
        operations: [CREATE, UPDATE]
        scope: "*"
    matchConditions:
      # An Application has no status subresource, so the controller's many status writes are plain updates.
      - name: beyond-status
        expression: |-
          request.operation != 'UPDATE' || object.?spec != oldObject.?spec ||
          ['labels', 'annotations', 'finalizers', 'ownerReferences'].exists(f,
            object.metadata[?f] != oldObject.metadata[?f])
    <<: &common
      clientConfig:
        service: {name: appset-guard, namespace: appset-guard, path: /validate}
      namespaceSelector:
        matchExpressions:
          - {key: kubernetes.io/metadata.name, operator: NotIn, values: [appset-guard, kube-system]}
      admissionReviewVersions: [v1]
      failurePolicy: Ignore
      sideEffects: NoneOnDryRun
      timeoutSeconds: 5

  - name: clusters.validate.appset-guard.io
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [secrets]
        operations: [CREATE, UPDATE, DELETE]
        scope: "*"
    matchConditions:
      # A Secret arrives with its data, so only these do: a cluster's, and one whose type is misspelt.
      - name: cluster-secret
        expression: |-
          [object, oldObject].exists(o, o != null &&
            !(o.metadata.?labels[?'argocd.argoproj.io/secret-type'].orValue('') in
              ['', 'repository', 'repo-creds', 'repository-write', 'repo-write-creds', 'scm-creds']))
    <<: *common

  - name: settings.validate.appset-guard.io
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
        scope: "*"
    matchConditions:
      - name: argocd-cm
        expression: object.metadata.?name.orValue('') == 'argocd-cm'
    <<: *common

  - name: resources.validate.appset-guard.io
    # A list, because a wildcard would also catch leases, events and token reviews. Add your custom resources.
    # It lacks persistentvolumes, because GKE Autopilot refuses a webhook that names them.
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources:
          - configmaps
          - limitranges
          - namespaces
          - persistentvolumeclaims
          - resourcequotas
          - serviceaccounts
          - services
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [daemonsets, deployments, statefulsets]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [cronjobs, jobs]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1]
        resources: [ingressclasses, ingresses, networkpolicies]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: [v1]
        resources: [clusterrolebindings, clusterroles, rolebindings, roles]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [policy]
        apiVersions: [v1]
        resources: [poddisruptionbudgets]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [scheduling.k8s.io]
        apiVersions: [v1]
        resources: [priorityclasses]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [storage.k8s.io]
        apiVersions: [v1]
        resources: [storageclasses]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [autoscaling]
        apiVersions: [v2]
        resources: [horizontalpodautoscalers]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: ["*"]
        resources: [gateways, grpcroutes, httproutes]
        operations: [CREATE, UPDATE]
        scope: "*"
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [rollouts]
        operations: [CREATE, UPDATE]
        scope: "*"
    matchConditions:
      # Argo CD's keys, their usual misspellings, notification keys and ours; but not the tracking keys that
      # every managed object has. A custom resource may hold anything under spec, hence the test of the group.
      - name: has-argocd-key
        expression: |-
          (request.resource.group in ['apps', 'batch']
            ? [object.?metadata, object.?spec.?template.?metadata, object.?spec.?jobTemplate.?metadata,
               object.?spec.?jobTemplate.?spec.?template.?metadata]
            : [object.?metadata]
          ).exists(m, [m.?annotations, m.?labels].exists(keys, keys.orValue({}).exists(k,
            !k.endsWith('/tracking-id') && !k.endsWith('/installation-id') && !k.endsWith('/instance') &&
            (k.startsWith('appset-guard.io/') ||
             k.matches('(?i)(^|[.])argo-?cd[./]|^(a[a-z-]{3,6}[.]?|notifications?[.])?argoproj[.]io/')))))
      - name: not-sent-as-settings
        expression: request.resource.resource != 'configmaps' || object.metadata.?name.orValue('') != 'argocd-cm'
      - name: not-made-by-a-controller
        expression: |-
          !object.metadata.?ownerReferences.orValue([]).exists(r, r.?controller.orValue(false))
    <<: *common

  - name: namespace-deletion.validate.appset-guard.io
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [DELETE]
        scope: "*"
    matchConditions:
      - name: not-a-prune
        expression: "!request.userInfo.username.endsWith('application-controller')"
    <<: *common

  # Neither destroys anything. But a project may be in use, and an Application protected.
  - name: other-deletion.validate.appset-guard.io
    rules:
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [applications, appprojects]
        operations: [DELETE]
        scope: "*"
    matchConditions:
      - &not-cleaning-up
        # They only finish a deletion that was admitted, so they must not wait for us.
        name: not-cleaning-up
        expression: |-
          !(request.userInfo.username in ['system:serviceaccount:kube-system:generic-garbage-collector',
            'system:serviceaccount:kube-system:namespace-controller', 'system:kube-controller-manager'])
      - name: not-the-set-controller
        expression: "!request.userInfo.username.endsWith('applicationset-controller')"
      - &not-terminating
        name: not-terminating
        expression: "!has(oldObject.metadata.deletionTimestamp)"
      - name: keeps-workloads
        expression: |-
          !oldObject.metadata.?finalizers.orValue([]).exists(f, f.startsWith('resources-finalizer.argocd.argoproj.io'))
    <<: *common

  - name: set-deletion.validate.appset-guard.io
    rules:
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [applicationsets]
        operations: [DELETE]
        scope: "*"
    matchConditions:
      - *not-cleaning-up
    <<: &closed
      clientConfig:
        service: {name: appset-guard, namespace: appset-guard, path: /validate}
      namespaceSelector:
        matchExpressions:
          - {key: kubernetes.io/metadata.name, operator: NotIn, values: [appset-guard, kube-system]}
      admissionReviewVersions: [v1]
      failurePolicy: Fail
      sideEffects: NoneOnDryRun
      timeoutSeconds: 10

  - name: crd-deletion.validate.appset-guard.io
    rules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [DELETE]
        scope: "*"
    matchConditions:
      - name: argocd-crd
        expression: |-
          oldObject.metadata.name in
            ['applications.argoproj.io', 'applicationsets.argoproj.io', 'appprojects.argoproj.io']
    <<: *closed

  # All that Argo CD's controllers delete for good, and all that makes them destroy an Application's workloads.
  # A new entry has no caBundle until a replica gives it one, so one that fails closed would block an upgrade.
  - name: controller-deletion.validate.appset-guard.io
    rules:
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [applications]
        operations: [DELETE]
        scope: "*"
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces, persistentvolumeclaims]
        operations: [DELETE]
        scope: "*"
    matchConditions:
      # If a controller has another name, change it throughout this file, and in the policy's `deletion`.
      - name: loses-workloads
        expression: |-
          request.resource.resource != 'applications'
            ? request.userInfo.username.endsWith('application-controller')
            : request.userInfo.username.endsWith('applicationset-controller') ||
              oldObject.metadata.?finalizers.orValue([]).exists(f, f.startsWith('resources-finalizer.argocd.argoproj.io'))
      - *not-cleaning-up
      - *not-terminating
    <<: *closed
