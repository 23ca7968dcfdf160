apiVersion: v1
kind: ServiceAccount
metadata:
  name: appset-guard
  namespace: appset-guard
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: appset-guard
rules:
  - apiGroups: [argoproj.io]
    resources: [applicationsets, applications, appprojects]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [argocd-cm, argocd-cmd-params-cm]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: appset-guard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: appset-guard}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: appset-guard}
---
# For the names, addresses and labels of clusters. RBAC cannot narrow this to cluster Secrets.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: appset-guard-clusters
  namespace: argocd
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: appset-guard-clusters
  namespace: argocd
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: appset-guard-clusters}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: appset-guard}
---
# Bound to no one. It is what `kubectl appset approve SET` needs, in the set's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: appset-guard-approver
rules:
  - apiGroups: [argoproj.io]
    resources: [applicationsets, applications]
    verbs: [get, list, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
