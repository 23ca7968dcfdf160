# AppSet Guard's checks of annotations, for the API server itself. annotations.rego has the same for OPA.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: annotations
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments]
        operations: [CREATE, UPDATE]
  variables:
    - name: annotations
      expression: object.metadata.?annotations.orValue({})
  validations:
    - message: nothing reads one of the argocd.argoproj.io annotations
      expression: >-
        [variables.annotations, object.spec.template.metadata.?annotations.orValue({})].all(keys,
          keys.all(key, !key.startsWith('argocd.argoproj.io/') || key.substring(19) in [
            'application-set-refresh', 'client-side-apply-migration-manager', 'compare-options',
            'deletion-approved', 'hook', 'hook-delete-policy', 'hydrate', 'ignore-default-links',
            'ignore-healthcheck', 'ignore-resource-updates', 'installation-id', 'managed-by-url',
            'manifest-generate-paths', 'refresh', 'skip-reconcile', 'sync-options', 'sync-wave', 'tracking-id']))
    - message: the sync wave is not a whole number
      expression: variables.annotations[?'argocd.argoproj.io/sync-wave'].orValue('0').matches('^[+-]?[0-9]+$')
    - message: the hook has an unknown type
      expression: >-
        variables.annotations[?'argocd.argoproj.io/hook'].orValue('Sync').split(',').all(item,
          item.trim() in ['PreSync', 'Sync', 'PostSync', 'SyncFail', 'PreDelete', 'PostDelete', 'Skip'])
    - message: the hook has an unknown delete policy
      expression: >-
        variables.annotations[?'argocd.argoproj.io/hook-delete-policy'].orValue('HookFailed').split(',').all(item,
          item.trim() in ['BeforeHookCreation', 'HookSucceeded', 'HookFailed'])
    - message: an annotation is not a boolean
      expression: >-
        ['argocd.argoproj.io/ignore-resource-updates', 'argocd.argoproj.io/ignore-default-links',
         'argocd.argoproj.io/skip-reconcile'].all(key, variables.annotations[?key].orValue('true') in
          ['1', 't', 'T', 'true', 'True', 'TRUE', '0', 'f', 'F', 'false', 'False', 'FALSE'])
    - message: ignore-healthcheck takes true or false
      expression: variables.annotations[?'argocd.argoproj.io/ignore-healthcheck'].orValue('true') in ['true', 'false']
    - message: a compare option is unknown
      expression: >-
        variables.annotations[?'argocd.argoproj.io/compare-options'].orValue('IgnoreExtraneous').split(',').all(item,
          item.trim() in ['IgnoreExtraneous', 'ServerSideDiff=true', 'ServerSideDiff=false',
            'IncludeMutationWebhook=true', 'IncludeMutationWebhook=false'])
    - message: a sync option is unknown
      expression: >-
        variables.annotations[?'argocd.argoproj.io/sync-options'].orValue('Prune=false').split(',').all(item,
          item.trim() in ['Prune=false', 'Prune=confirm', 'Prune=true', 'Delete=false', 'Delete=confirm',
            'Delete=true', 'PruneLast=true', 'PruneLast=false', 'Validate=false', 'Validate=true', 'Replace=true',
            'Replace=false', 'SkipDryRunOnMissingResource=true', 'SkipDryRunOnMissingResource=false',
            'ServerSideApply=true', 'ServerSideApply=false', 'Force=true', 'Force=false'])
    - message: the tracking id is malformed
      expression: >-
        variables.annotations[?'argocd.argoproj.io/tracking-id'].orValue(':/:/')
          .matches('^[^:]*:[^:/]*/[^:/]*:[^/]*/[^/]*$')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: annotations
spec:
  policyName: annotations
  validationActions: [Deny]
