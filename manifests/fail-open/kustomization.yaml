# Lets guarded deletions through while the webhook is down.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |-
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: appset-guard}
      webhooks:
        - {name: set-deletion.validate.appset-guard.io, failurePolicy: Ignore}
        - {name: crd-deletion.validate.appset-guard.io, failurePolicy: Ignore}
        - {name: controller-deletion.validate.appset-guard.io, failurePolicy: Ignore}
