# For the certificates that the webhook manages itself. RBAC cannot narrow `create` to a name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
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
  name: appset-guard-certificates
  namespace: appset-guard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: appset-guard-certificates}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: appset-guard}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: appset-guard-certificates
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [appset-guard]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: appset-guard-certificates
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: appset-guard-certificates}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: appset-guard}
