# shellcheck shell=bash disable=SC2034
# The helm and kustomize that Argo CD 3.5 ships, as Go packages.
helm_package=helm.sh/helm/v4/cmd/helm@v4.2.1
kustomize_package=sigs.k8s.io/kustomize/kustomize/v5@v5.8.1
