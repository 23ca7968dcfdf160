apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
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
  # Its image shows the version of Argo CD.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [argocd-applicationset-controller]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: appset-guard-settings
  namespace: argocd
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: appset-guard-settings}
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
