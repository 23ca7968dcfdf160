apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: appset-guard-self-signed
  namespace: appset-guard
spec:
  selfSigned: {}
---
# The CA keeps its key when it is renewed, so caBundle vouches for the old and the new certificate alike.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: appset-guard-ca
  namespace: appset-guard
spec:
  isCA: true
  commonName: appset-guard-ca
  duration: 87600h0m0s
  secretName: appset-guard-ca
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: appset-guard-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: appset-guard-ca
  namespace: appset-guard
spec:
  ca: {secretName: appset-guard-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: appset-guard
  namespace: appset-guard
spec:
  dnsNames: [appset-guard.appset-guard.svc]
  secretName: appset-guard-tls
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {kind: Issuer, name: appset-guard-ca}
