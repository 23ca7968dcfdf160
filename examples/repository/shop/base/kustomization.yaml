resources:
  - claim.yaml
  - deployment.yaml
  - service.yaml
