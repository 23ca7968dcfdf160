# Requires callers to show a certificate from the CA in ca.crt of the ConfigMap appset-guard-client-ca, which
# you supply. Set the API server up first: see docs/reference/certificates.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: appset-guard}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --client-ca=/etc/appset-guard/client-ca/ca.crt
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: client-ca, mountPath: /etc/appset-guard/client-ca, readOnly: true}
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: client-ca, configMap: {name: appset-guard-client-ca}}
