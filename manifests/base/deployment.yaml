apiVersion: apps/v1
kind: Deployment
metadata:
  name: appset-guard
  namespace: appset-guard
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    spec:
      serviceAccountName: appset-guard
      # Five seconds of draining, and thirty for a request that began at their end.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: webhook
          image: appset-guard:0.1.0
          args:
            - serve
            - --mode=enforce
            - --listen=:8443
            - --metrics-listen=:8080
            - --tls-cert=/etc/appset-guard/tls/tls.crt
            - --tls-key=/etc/appset-guard/tls/tls.key
            - --policy=/etc/appset-guard/policy/policy.yaml
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Whole folders: the kubelet never updates a subPath mount.
          volumeMounts:
            - {name: tls, mountPath: /etc/appset-guard/tls, readOnly: true}
            - {name: policy, mountPath: /etc/appset-guard/policy, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: appset-guard-tls, defaultMode: 0440}
        - name: policy
          configMap: {name: appset-guard-policy}
