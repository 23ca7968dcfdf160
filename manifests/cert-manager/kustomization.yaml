# Has cert-manager issue the certificate and set each caBundle.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: {app.kubernetes.io/name: appset-guard}
components:
  - ../supplied-certificate
resources:
  - certificates.yaml
patches:
  - target: {group: admissionregistration.k8s.io, name: appset-guard}
    patch: |-
      kind: Any
      metadata:
        name: any
        annotations: {cert-manager.io/inject-ca-from: appset-guard/appset-guard}
