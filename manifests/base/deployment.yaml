apiVersion: apps/v1
kind: Deployment
metadata:
  name: appset-guard
  namespace: appset-guard
spec:
  replicas: 2
  selector: &pods
    matchLabels: {app.kubernetes.io/name: appset-guard}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0}
  template:
    spec:
      serviceAccountName: appset-guard
      # Five seconds of draining, and thirty for a request that began at their end.
      terminationGracePeriodSeconds: 40
      # Preferences, so that a cluster with one node or no zones still runs every replica.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          <<: &spread
            maxSkew: 1
            whenUnsatisfiable: ScheduleAnyway
            labelSelector: *pods
            matchLabelKeys: [pod-template-hash]
        - topologyKey: topology.kubernetes.io/zone
          <<: *spread
      nodeSelector: {kubernetes.io/os: linux}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: webhook
          image: appset-guard:0.1.0
          # Components replace these by position, so keep the order and add at the end. Users set options.yaml.
          args:
            - serve
            - --mode=enforce
            - --certificate-secret=appset-guard-certificates
            - --listen=:10250
            - --metrics-listen=:8080
            - --policy=/etc/appset-guard/policy/policy.yaml
            - --argocd-namespace=argocd
            - --request-memory-mib=256
            - --private-entries
          ports:
            - {name: https, containerPort: 10250}
            - {name: metrics, containerPort: 8080}
          # On the plain port, because the kubelet has no client certificate.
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
          # The limit holds --request-memory-mib and the view of the cluster.
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Whole folders: the kubelet never updates a subPath mount.
          volumeMounts:
            - {name: policy, mountPath: /etc/appset-guard/policy, readOnly: true}
      volumes:
        - name: policy
          configMap: {name: appset-guard-policy}
