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
  # The same for the application controller, and deletion.applicationControllerUsers.
  applicationControllerUserSuffix: application-controller

# Annotate Applications whose loss is refused, so that their set tries again and every replica knows. This adds the right
# to patch that one annotation. Without it, a small deletion may wait for good before Argo CD 3.5.
marks: true

# Requeue sets whose rollout is stalled on a stale entry. This adds the right to patch one annotation of sets.
requeue: false

# More kinds whose Argo CD annotations are checked: [{apiGroups: [example.com], resources: [widgets]}].
extraResources: []
# Namespaces that the webhook never hears of, besides its own and kube-system.
excludedNamespaces: []
# For both webhook configurations. They have admissions.enforcer/disabled: "true" unless you set that key.
webhookAnnotations: {}

# Where the Pods serve the API server. A private GKE cluster lets it reach only 443 and 10250.
# On EKS Fargate and with hostNetwork the kubelet has 10250, so choose another.
port: 10250
# What `port` was before its last change. The NetworkPolicy keeps it open for the Pods that are being replaced.
previousPort: 8443
# Where the Pods serve metrics and probes.
metricsPort: 8080
# Use the node's network, where the API server cannot reach Pods, as on EKS with Calico or Cilium as an overlay.
hostNetwork: false

certificates:
  # self-managed, cert-manager, or supplied in the Secret appset-guard-tls.
  source: self-managed
  # For cert-manager: an issuer of yours that fills in ca.crt, in place of a CA made for the purpose.
  issuerRef: {}
  # For supplied: the CA's certificate, in PEM.
  ca: ""

# Have the API server call secret paths, and answer reviews on no others. Without this, any Pod can forge a review,
# unless clientCertificates or networkPolicy.webhookFrom keeps it out.
privateEntries: true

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
