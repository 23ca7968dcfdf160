# The chart of commit 3327706, as `helm template appset-guard --namespace appset-guard` rendered it.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: appset-guard
  namespace: "appset-guard"
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: appset-guard
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{protocol: TCP, port: 8443}]
    - ports: [{protocol: TCP, port: 8080}]
  egress:
    - {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: appset-guard
  namespace: "appset-guard"
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: appset-guard
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: appset-guard
  namespace: "appset-guard"
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: appset-guard-policy
  namespace: "appset-guard"
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
data:
  policy.yaml: "apiVersion: appset-guard.io/v1\nkind: Policy\n"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard
rules:
  - apiGroups: [argoproj.io]
    resources: [applicationsets, applications]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard-certificates
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [appset-guard]
    verbs: [get, list, watch, patch]
---
# Bound to no one. It is what `kubectl appset approve SET` needs, in the set's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: appset-guard-approver
  labels:
    app.kubernetes.io/name: appset-guard
    app.kubernetes.io/instance: "appset-guard"
    app.kubernetes.io/managed-by: Helm
rules:
  - apiGroups: [argoproj.io]
    resources: [applicationsets, applications]
    verbs: [get, list, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: appset-guard}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: "appset-guard"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard-certificates
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: appset-guard-certificates}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: "appset-guard"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard-settings
  namespace: argocd
rules:
  - apiGroups: [argoproj.io]
    resources: [appprojects]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [argocd-cm, argocd-cmd-params-cm]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard-clusters
  namespace: argocd
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard-certificates
  namespace: appset-guard
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [appset-guard-certificates]
    verbs: [get, list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard-settings
  namespace: argocd
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: appset-guard-settings}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: "appset-guard"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard-clusters
  namespace: argocd
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: appset-guard-clusters}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: "appset-guard"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard-certificates
  namespace: appset-guard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: appset-guard-certificates}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: "appset-guard"}
---
apiVersion: v1
kind: Service
metadata:
  name: appset-guard
  namespace: "appset-guard"
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
spec:
  selector:
    app.kubernetes.io/name: appset-guard
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: appset-guard
  namespace: "appset-guard"
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: appset-guard
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: appset-guard
    spec:
      serviceAccountName: appset-guard
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: appset-guard
          matchLabelKeys: [pod-template-hash]
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: appset-guard
          matchLabelKeys: [pod-template-hash]
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: webhook
          image: "appset-guard:0.1.0"
          args:
            - serve
            - --mode=enforce
            - --certificate-secret=appset-guard-certificates
            - --listen=:8443
            - --metrics-listen=:8080
            - --policy=/etc/appset-guard/policy/policy.yaml
            - --request-memory-mib=256
            - --argocd-namespace=argocd
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 50m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policy, mountPath: /etc/appset-guard/policy, readOnly: true}
      volumes:
        - name: policy
          configMap: {name: appset-guard-policy}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /mutate
  failurePolicy: Ignore
  matchConditions:
  - expression: '!object.metadata.?ownerReferences.orValue([]).exists(r, r.?controller.orValue(false))'
    name: not-made-by-a-controller
  name: argocd.mutate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    resources:
    - applicationsets
    - applications
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /mutate
  failurePolicy: Ignore
  matchConditions:
  - expression: |-
      [object.?metadata, object.?spec.?jobTemplate.?metadata].exists(m,
        'argocd.argoproj.io/ignore-resource-updates' in m.?annotations.orValue({}))
    name: ignores-resource-updates
  - expression: '!object.metadata.?ownerReferences.orValue([]).exists(r, r.?controller.orValue(false))'
    name: not-made-by-a-controller
  name: jobs.mutate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - batch
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - jobs
    scope: '*'
  - apiGroups:
    - batch
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - cronjobs
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /mutate/ignore-resource-updates
  failurePolicy: Ignore
  matchConditions:
  - expression: '!object.metadata.?ownerReferences.orValue([]).exists(r, r.?controller.orValue(false))'
    name: not-made-by-a-controller
  name: ignore-resource-updates.mutate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
    matchLabels:
      appset-guard.io/ignore-resource-updates: "true"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - batch
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - jobs
    scope: '*'
  - apiGroups:
    - batch
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - cronjobs
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/instance: appset-guard
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: appset-guard
  name: appset-guard
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /validate
  failurePolicy: Ignore
  matchConditions:
  - expression: |-
      request.operation != 'UPDATE' || object.?spec != oldObject.?spec ||
      ['labels', 'annotations', 'finalizers', 'ownerReferences'].exists(f,
        object.metadata[?f] != oldObject.metadata[?f])
    name: beyond-status
  name: argocd.validate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applicationsets
    - applications
    - appprojects
    scope: '*'
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /validate
  failurePolicy: Ignore
  matchConditions:
  - expression: |-
      [object, oldObject].exists(o, o != null &&
        !(o.metadata.?labels[?'argocd.argoproj.io/secret-type'].orValue('') in
          ['', 'repository', 'repo-creds', 'repository-write', 'repo-write-creds', 'scm-creds']))
    name: cluster-secret
  name: clusters.validate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - secrets
    scope: '*'
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /validate
  failurePolicy: Ignore
  matchConditions:
  - expression: object.metadata.?name.orValue('') == 'argocd-cm'
    name: argocd-cm
  name: settings.validate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - configmaps
    scope: '*'
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /validate
  failurePolicy: Ignore
  matchConditions:
  - expression: |-
      (request.resource.group in ['apps', 'batch']
        ? [object.?metadata, object.?spec.?template.?metadata, object.?spec.?jobTemplate.?metadata,
           object.?spec.?jobTemplate.?spec.?template.?metadata]
        : [object.?metadata]
      ).exists(m, [m.?annotations, m.?labels].exists(keys, keys.orValue({}).exists(k,
        !k.endsWith('/tracking-id') && !k.endsWith('/installation-id') && !k.endsWith('/instance') &&
        (k.startsWith('appset-guard.io/') ||
         k.matches('(?i)(^|[.])argo-?cd[./]|^(a[a-z-]{3,6}[.]?|notifications?[.])?argoproj[.]io/')))))
    name: has-argocd-key
  - expression: request.resource.resource != 'configmaps' || object.metadata.?name.orValue('')
      != 'argocd-cm'
    name: not-sent-as-settings
  - expression: '!object.metadata.?ownerReferences.orValue([]).exists(r, r.?controller.orValue(false))'
    name: not-made-by-a-controller
  name: resources.validate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - configmaps
    - limitranges
    - namespaces
    - persistentvolumeclaims
    - persistentvolumes
    - resourcequotas
    - serviceaccounts
    - services
    scope: '*'
  - apiGroups:
    - apps
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - daemonsets
    - deployments
    - statefulsets
    scope: '*'
  - apiGroups:
    - batch
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - cronjobs
    - jobs
    scope: '*'
  - apiGroups:
    - networking.k8s.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - ingressclasses
    - ingresses
    - networkpolicies
    scope: '*'
  - apiGroups:
    - rbac.authorization.k8s.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterrolebindings
    - clusterroles
    - rolebindings
    - roles
    scope: '*'
  - apiGroups:
    - apiextensions.k8s.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - customresourcedefinitions
    scope: '*'
  - apiGroups:
    - policy
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - poddisruptionbudgets
    scope: '*'
  - apiGroups:
    - scheduling.k8s.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - priorityclasses
    scope: '*'
  - apiGroups:
    - storage.k8s.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - storageclasses
    scope: '*'
  - apiGroups:
    - autoscaling
    apiVersions:
    - v2
    operations:
    - CREATE
    - UPDATE
    resources:
    - horizontalpodautoscalers
    scope: '*'
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    - UPDATE
    resources:
    - gateways
    - grpcroutes
    - httproutes
    scope: '*'
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - rollouts
    scope: '*'
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /validate
  failurePolicy: Ignore
  name: namespace-deletion.validate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - namespaces
    scope: '*'
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /validate
  failurePolicy: Fail
  matchConditions:
  - expression: |-
      !(request.userInfo.username in ['system:serviceaccount:kube-system:generic-garbage-collector',
        'system:serviceaccount:kube-system:namespace-controller', 'system:kube-controller-manager'])
    name: not-cleaning-up
  name: set-deletion.validate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - DELETE
    resources:
    - applicationsets
    scope: '*'
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /validate
  failurePolicy: Fail
  matchConditions:
  - expression: |-
      oldObject.metadata.name in
        ['applications.argoproj.io', 'applicationsets.argoproj.io', 'appprojects.argoproj.io']
    name: argocd-crd
  name: crd-deletion.validate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  rules:
  - apiGroups:
    - apiextensions.k8s.io
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - customresourcedefinitions
    scope: '*'
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: appset-guard
      namespace: appset-guard
      path: /validate
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.endsWith('applicationset-controller')
    name: applicationset-controller
  - expression: '!has(oldObject.metadata.deletionTimestamp)'
    name: not-terminating
  name: controller-deletion.validate.appset-guard.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - appset-guard
      - kube-system
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - DELETE
    resources:
    - applications
    scope: '*'
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
