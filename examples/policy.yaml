# A platform with two teams, whose sets and Applications live in namespaces of their own. See docs/reference/policy.md.
apiVersion: appset-guard.io/v1
kind: Policy

rules:
  duplicate-key: error
unignorable: [hook, sync-wave]
defaults:
  missingKeyError: true

# These hold everywhere, unless an entry below names the same field.
restrictions:
  generators: [list, clusters, git, matrix, merge]
  allowTemplatedProject: false
  maxApplications: 200
  pinnedRevisions:
    clusters:
      - selector:
          matchLabels: {env: prod}
    tags: [release-*]
  enforceOnGenerated: true

# The first entry that matches a namespace applies.
namespaces:
  - match: [argocd]
    restrictions:
      generators: null
      maxApplications: null

  - match: [payments, payments-*]
    defaults:
      project: payments
    restrictions:
      projects: [payments]
      repositories:
        - https://git.example.com/payments/*
        - https://charts.example.com
      destinations:
        - {name: dev-*, namespace: payments-*}
        - {name: prod-eu, server: https://prod-eu.example.com, namespace: payments}
      requiredLabels: {team: payments}
      namePattern: payments-*

  - match: [web]
    rules:
      # Not yet refused, while the team renames its Applications.
      restricted-name: warning
    restrictions:
      projects: [web, web-previews]
      generators: [list, pullRequest]
      namePattern: /^web-[a-z0-9-]+$/
      maxApplications: 30
