# The Secret that the webhook of commit 3327706 writes. The test makes a CA to put in it.
apiVersion: v1
kind: Secret
metadata:
  name: appset-guard-certificates
  namespace: appset-guard
  labels: {app.kubernetes.io/managed-by: appset-guard}
type: Opaque
stringData:
  ca.crt: the CA's certificate, in PEM
  ca.key: its key, in PEM
  state.json: '{"apiVersion":"appset-guard.io/v1","kind":"Certificates","hurried":false}'
