apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: appset-guard-settings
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
kind: ClusterRoleBinding
metadata:
  name: appset-guard-settings
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: appset-guard-settings}
subjects:
  - {kind: ServiceAccount, name: appset-guard, namespace: appset-guard}
