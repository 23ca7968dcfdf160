apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: appset-guard
  namespace: appset-guard
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: appset-guard}
  endpoints:
    - {port: metrics, interval: 30s}
