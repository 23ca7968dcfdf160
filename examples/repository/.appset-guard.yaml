# See docs/reference/configuration.md. To try this folder, copy it out of the checkout: its paths start at its own root.
apiVersion: appset-guard.io/v1
kind: Configuration
repositoryURLs: [https://git.example.com/platform/deploy.git]
clusters:
  complete: true
  standIns:
    - name: staging
      server: https://staging.example.com
      labels: {env: staging}
    - name: production
      server: https://production.example.com
      labels: {env: production}
