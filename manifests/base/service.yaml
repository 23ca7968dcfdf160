apiVersion: v1
kind: Service
metadata:
  name: appset-guard
  namespace: appset-guard
spec:
  selector: {app.kubernetes.io/name: appset-guard}
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
