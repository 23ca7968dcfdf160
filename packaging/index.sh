#!/bin/bash
# Writes krew's manifest and Homebrew's formula for the archives that are in build/dist, and then the checksums.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/packing.bash"

# for_each_archive COMMAND runs it with a system, an architecture, and the archive's URL and checksum.
for_each_archive() {
  local system architecture archive
  for system in darwin linux; do
    for architecture in amd64 arm64; do
      archive=$(archive_for "$system" "$architecture")
      [ ! -f "$out/$archive" ] || "$1" "$system" "$architecture" "${DIST_URL%/}/$archive" "$(sha256_of "$out/$archive")"
    done
  done
}

print_krew_platform() {
  cat <<END
    - selector:
        matchLabels: {os: $1, arch: $2}
      uri: $3
      sha256: "$4"
      bin: kubectl-appset
END
}

print_krew_manifest() {
  cat <<END
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: appset
spec:
  version: v$version
  shortDescription: $summary
  description: |
    Renders ApplicationSets as Argo CD does, from files or a cluster and with
    no Argo CD server. Validates them, shows which Applications a change would
    create, alter and delete, and explains what is stuck.
  caveats: |
    For completion in kubectl:
      script=\${KREW_ROOT:-\$HOME/.krew}/bin/kubectl_complete-appset
      kubectl appset completion kubectl > "\$script" && chmod +x "\$script"
  platforms:
END
  for_each_archive print_krew_platform
  [ -z "$DIST_HOMEPAGE" ] || echo "  homepage: $DIST_HOMEPAGE"
}

print_formula_platform() {
  local processor=${2/amd64/intel}
  cat <<END
  on_${1/darwin/macos} do
    on_${processor/arm64/arm} do
      url "$3"
      sha256 "$4"
    end
  end

END
}

print_formula() {
  cat <<END
class KubectlAppset < Formula
  desc "$summary"
  homepage "${DIST_HOMEPAGE:-$DIST_URL}"
  version "$version"
  license "Apache-2.0"

END
  for_each_archive print_formula_platform
  cat <<'END'
  def install
    bash_completion.install "completions/kubectl-appset.bash" => "kubectl-appset"
    fish_completion.install "completions/kubectl-appset.fish"
    zsh_completion.install "completions/_kubectl-appset"
    # The plugin finds its libraries beside it.
    libexec.install "kubectl-appset", "libexec"
    bin.install_symlink libexec/"kubectl-appset"
    bin.install "kubectl_complete-appset"
    doc.install "THIRD-PARTY-LICENSES"
  end

  test do
    (testpath/"hook.yaml").write <<~YAML
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: hook, annotations: {argocd.argoproj.io/hook: Presync}}
    YAML
    assert_match "PreSync", shell_output("#{bin}/kubectl-appset validate -f hook.yaml", 1)
  end
end
END
}

print_krew_manifest >"$out/appset.yaml"
print_formula >"$out/kubectl-appset.rb"
cd "$out"
rm -f SHA256SUMS
sha256sum -- * | tee "$work/SHA256SUMS"
mv "$work/SHA256SUMS" .
