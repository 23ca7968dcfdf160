# The chart's values for OpenShift GitOps, and for the Argo CD operator that it is built on.

argocd:
  # The namespace of each ArgoCD object. OpenShift GitOps makes this one.
  namespaces: [openshift-gitops]
  # For an ArgoCD called NAME, the operator makes the accounts NAME-applicationset-controller,
  # NAME-argocd-application-controller and NAME-argocd-server, which the chart and the policy know by their endings.
  # It cuts those endings short if NAME has over 33 characters. Then set the two suffixes here, and the users
  # in the policy's `deletion`.

# OpenShift assigns these from the namespace's range, and refuses any other. Elsewhere, leave this out.
podSecurityContext:
  runAsUser: null
  runAsGroup: null
  fsGroup: null
