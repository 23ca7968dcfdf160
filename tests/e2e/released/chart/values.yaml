# audit, warn or enforce.
mode: enforce
# In enforce mode, guarded deletions wait while the webhook is down. Nothing else ever does.
failClosed: true

# The text of the policy file, as from `--set-file policy=policy.yaml`. A change needs no restart.
policy: |
  apiVersion: appset-guard.io/v1
  kind: Policy

argocd:
  # Where Argo CD is installed. These namespaces must exist.
  namespaces: [argocd]
  # Read the Secrets in those namespaces, for the names, addresses and labels of clusters.
  readClusterSecrets: true
  # Take every namespace that holds Argo CD's ConfigMaps for an instance.
  discover: false
  # How the ApplicationSet controller's user name ends. If you change it, set deletion.controllerUsers in the policy too.
  controllerUserSuffix: applicationset-controller

# Requeue sets whose rollout is stalled on a stale entry. This adds the right to patch ApplicationSets.
requeue: false

# More kinds whose Argo CD annotations are checked: [{apiGroups: [example.com], resources: [widgets]}].
extraResources: []
# Namespaces that the webhook never hears of, besides its own and kube-system.
excludedNamespaces: []

certificates:
  # self-managed, cert-manager, or supplied in the Secret appset-guard-tls.
  source: self-managed
  # For cert-manager: an issuer of yours that fills in ca.crt, in place of a CA made for the purpose.
  issuerRef: {}
  # For supplied: the CA's certificate, in PEM.
  ca: ""

clientCertificates:
  # A CA's certificate, in PEM. If it is set, callers must show a certificate from that CA.
  ca: ""
  # If not empty, the common names that may call.
  names: []

networkPolicy:
  enabled: true
  # Lists of NetworkPolicy peers, such as [{ipBlock: {cidr: 10.0.0.0/28}}]. An empty one allows all.
  webhookFrom: []
  metricsFrom: []
  egressTo: []

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
alerts:
  enabled: false
  labels: {}
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

image:
  repository: appset-guard
  # By default the chart's appVersion.
  tag: ""
  digest: ""
  pullSecrets: []

replicas: 2
# What all requests together may take. The memory limit must leave 256 MiB more, for the view of the cluster.
requestMemoryMiB: 256
resources:
  requests: {cpu: 50m, memory: 128Mi}
  limits: {memory: 1Gi}
# More flags for `appset-guard serve`.
extraArgs: []

podLabels: {}
podAnnotations: {}
# Set the three IDs to null where the platform assigns them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
