# The Service and the probes name their ports, so they follow.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: options
replacements:
  - source: {kind: ConfigMap, name: appset-guard-options, fieldPath: data.port}
    targets:
      - select: &deployment {kind: Deployment, name: appset-guard}
        fieldPaths: ["spec.template.spec.containers.[name=^webhook$].args.[=^--listen=]"]
        options: {delimiter: ":", index: 1}
      - select: *deployment
        fieldPaths: ["spec.template.spec.containers.[name=^webhook$].ports.[name=^https$].containerPort"]
      - select: &policy {kind: NetworkPolicy, name: appset-guard}
        fieldPaths: [spec.ingress.0.ports.0.port]
  - source: {kind: ConfigMap, name: appset-guard-options, fieldPath: data.previousPort}
    targets:
      - select: *policy
        fieldPaths: [spec.ingress.0.ports.1.port]
  - source: {kind: ConfigMap, name: appset-guard-options, fieldPath: data.metricsPort}
    targets:
      - select: *deployment
        fieldPaths: ["spec.template.spec.containers.[name=^webhook$].args.[=^--metrics-listen=]"]
        options: {delimiter: ":", index: 1}
      - select: *deployment
        fieldPaths: ["spec.template.spec.containers.[name=^webhook$].ports.[name=^metrics$].containerPort"]
      - select: *policy
        fieldPaths: [spec.ingress.1.ports.0.port]
  - source: {kind: ConfigMap, name: appset-guard-options, fieldPath: data.requestMemoryMiB}
    targets:
      - select: *deployment
        fieldPaths: ["spec.template.spec.containers.[name=^webhook$].args.[=^--request-memory-mib=]"]
        options: {delimiter: =, index: 1}
