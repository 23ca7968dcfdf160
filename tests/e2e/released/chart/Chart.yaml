apiVersion: v2
name: appset-guard
description: An admission webhook that checks Argo CD ApplicationSets and stops accidental mass deletion
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [argocd, applicationset, admission-webhook]
