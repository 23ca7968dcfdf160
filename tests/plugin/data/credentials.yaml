# Every credential here holds the word HUSH, and no dump of this file may.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"spec": "HUSH"}'
    kapp.k14s.io/original: '{"spec": "HUSH"}'
    example.com/api-key: HUSH
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements:
          - {env: dev, db: HUSH-dev, unused: HUSH, more: {tier: gold, licence: HUSH}}
    - list:
        elementsYaml: '[{env: qa, db: HUSH-qa, more: {tier: tin, licence: HUSH}}]'
        elements: []
    - matrix:
        generators:
          - clusters:
              selector: {matchLabels: {region: eu}}
              values: {spare: HUSH}
          - list:
              elements:
                - {env: '{{ .metadata.annotations.stage }}', db: HUSH, more: {tier: gold, licence: HUSH}}
  template:
    metadata:
      name: 'shop-{{ .env }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source:
        repoURL: 'https://robot:{{ .db }}@git.example.com/shop.git?key={{ .db }}'
        path: chart
        helm:
          values: |
            plain: HUSH-in-values
          parameters:
            - {name: db, value: '{{ .db }}'}
  templatePatch: |
    spec:
      source:
        helm:
          {{- if .more }}
          valuesObject:
            a: HUSH-in-patch
            b: {{ .more.licence }}
          {{- end }}
    metadata:
      labels:
        tier: {{ .more.tier }}
status:
  conditions:
    - type: ErrorOccurred
      status: 'True'
      message: 'failed on "plain: HUSH-in-values" and "a: HUSH-in-patch" with params map[db:HUSH-dev]'
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: inline, namespace: tools}
spec:
  generators:
    - plugin: {configMapRef: {name: plugin}, input: {parameters: {who: HUSH}}}
  templatePatch: '{"spec": {"source": {"helm": {"values": "HUSH"}}}}'
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop-dev
  ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: shop, controller: true}]
operation:
  sync: {manifests: ['{"kind": "Secret", "data": "HUSH"}']}
spec:
  destination: {name: in-cluster}
  info: [{name: Login, value: HUSH}]
  sources:
    - repoURL: https://HUSH@git.example.com/a.git?private_token=HUSH
      helm: {valuesObject: {deep: [{er: HUSH}]}}
    - repoURL: ssh://git:HUSH@git.example.com/a.git
      plugin: {env: [{name: A, value: HUSH}], parameters: [{name: b, array: [HUSH], map: {c: HUSH}}]}
    - directory: {jsonnet: {extVars: [{name: a, value: HUSH}], tlas: [{name: a, value: HUSH}]}}
      kustomize: {patches: [{patch: HUSH}]}
status:
  health: {status: Degraded}
  conditions:
    - {type: ComparisonError, message: '`helm template . --set a=HUSH` failed for https://u:HUSH@example.com'}
  history: [{source: {helm: {parameters: [{name: old, value: HUSH}]}}}]
  resources:
    - {group: apps, kind: Deployment, namespace: shop, name: web}
    - {group: example.com, kind: Widget, namespace: shop, name: widget}
    - {kind: ConfigMap, namespace: shop, name: files}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  template: {spec: {containers: [{args: [HUSH], env: [{name: PLAIN, value: HUSH}]}]}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: widget, namespace: shop}
spec:
  mood: Suspended
  adminPassword: HUSH
  file: "line\nHUSH"
  values: {a: HUSH}
  containers: [{command: [HUSH], env: [{name: PLAIN, value: HUSH}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: files, namespace: shop}
data: {file: HUSH}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: plugin}
data: {baseUrl: 'http://u:HUSH@plugin.example.com', token: HUSH}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm}
data:
  dex.config: 'clientSecret: HUSH'
  oidc.config: 'clientSecret: HUSH'
  repositories: '- url: HUSH'
  application.links: '- url: https://example.com/HUSH'
  resource.customizations.health.example.com_Widget: return {status = obj.spec.mood}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cmd-params-cm}
data: {otlp.headers: key=HUSH, applicationsetcontroller.enable.progressive.syncs: 'true'}
---
apiVersion: v1
kind: Secret
metadata:
  name: paris
  labels: {argocd.argoproj.io/secret-type: cluster, region: eu}
  annotations: {stage: prod, for_helm: HUSH}
stringData: {name: paris, server: 'https://u:HUSH@paris.example.com', config: '{"bearerToken": "HUSH"}'}
---
apiVersion: v1
kind: Secret
metadata:
  name: repository
  labels: {argocd.argoproj.io/secret-type: repository}
stringData: {url: 'https://git.example.com/shop.git?token=HUSH', password: HUSH}
