#!/bin/bash
# setup.sh [JOB]...
#
# Installs what those jobs lack on Debian 12, by default what `make test`, `make lint` and `make bench` need.
# Debian's packages go into the system, as root or through sudo. Everything else goes into build/tools, whose
# bin folder make puts on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/build/tools
PATH=$tools/bin:$PATH

kubernetes_minor=1.34
kubernetes_release=v1.34.3
go_minor=1.26
go_release=1.26.8
# shellcheck source=packaging/builders.bash
source packaging/builders.bash
python_linters=(ruff==0.17.8 mypy==2.5.0)
: "${KUBERNETES_DOWNLOADS:=https://dl.k8s.io/release}" "${GO_DOWNLOADS:=https://dl.google.com/go}"

libraries=(libboost1.81-dev libcctz-dev libcli11-dev libdtl-dev libfmt-dev libjemalloc-dev libjq-dev
  liblua5.4-dev libre2-dev libspdlog-dev libssl-dev libpcre2-dev libutf8proc-dev libyaml-dev prometheus-cpp-dev
  rapidjson-dev tzdata zlib1g-dev)

declare -A packages=(
  [build]="g++ cmake ninja-build ccache pkgconf ${libraries[*]}"
  [arm64]="clang-22 lld-22 llvm-22"
  [qemu]="qemu-user-static"
  [libcxx]="ca-certificates clang-22 git libc++-22-dev libc++abi-22-dev lld-22"
  [zig]="python3-venv"
  [cluster]="openssl python3 python3-yaml"
  [demo]="git"
  [unit]="ca-certificates clang-22 libclang-rt-22-dev mold git libgmock-dev libgtest-dev libbenchmark-dev"
  [e2e]="chromium chromium-driver cmark-gfm curl git jq python3-pytest python3-pytest-xdist python3-selenium"
  [dist]="binutils curl dpkg-dev jq skopeo umoci"
  [images]="ca-certificates"
  [krew]="git"
  [bench]="git python3-venv util-linux"
  [lint]="clang-format-22 clang-tidy-22 python3-venv shellcheck"
)

say() { echo "setup: $*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  else
    have sudo || fail "this needs root, and there is no sudo: $*"
    sudo "$@"
  fi
}

update_package_lists() {
  [ -z "${lists_updated:-}" ] || return 0
  lists_updated=1
  # One broken third-party source must not stop us: what matters fails at the next step.
  as_root apt-get update -qq || say "some package lists could not be updated"
}

install_packages() {
  if ! have apt-get; then
    say "this is not Debian, so see to the like of these yourself: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove \
    -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

link() {
  mkdir -p "$tools/bin"
  ln -sfr "$@" "$tools/bin/"
  hash -r
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
  have micromamba || return 1
  say "installing ${*:2} from conda-forge"
  rm -rf "${tools:?}/$1"
  micromamba create --yes --quiet --prefix "$tools/$1" --override-channels --channel conda-forge "${@:2}"
}

# download URL FILE, checked against the SHA-256 sum that is published beside it.
download() {
  install_packages ca-certificates curl
  say "downloading $1"
  local sum curl=(curl --fail --silent --show-error --location --retry 3)
  sum=$("${curl[@]}" "$1.sha256")
  "${curl[@]}" --create-dirs --output "$2.part" "$1"
  if ! sha256sum --check --status <<<"${sum%% *}  $2.part"; then
    rm "$2.part"
    fail "$1 does not match its checksum"
  fi
  mv "$2.part" "$2"
}

architecture() { uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/'; }

# need_unpacked PROGRAM PACKAGE. Installing the package would start and enable a system service.
need_unpacked() {
  ! have "$1" || return 0
  have apt-get || fail "put $1 on PATH"
  say "unpacking $2 into build/tools"
  update_package_lists
  rm -rf "${tools:?}/$1"
  mkdir -p "$tools/$1"
  (cd "$tools/$1" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$2")
  dpkg-deb --extract "$tools/$1"/*.deb "$tools/$1"
  link "$tools/$1/usr/bin/$1"
}

have_kubernetes() {
  local flags=(--version)
  [ "$1" != kubectl ] || flags=(version --client)
  [[ $("$1" "${flags[@]}" 2>/dev/null) == *" v$kubernetes_minor."* ]]
}

need_kubernetes() {
  local program missing=() folder=$tools/kubernetes/bin
  for program in "$@"; do
    have_kubernetes "$program" || missing+=("$program")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ -d "$folder" ] || from_conda_forge kubernetes "kubernetes-"{server,client}"=$kubernetes_minor" || true
  for program in "${missing[@]}"; do
    if [ ! -x "$folder/$program" ]; then
      download "$KUBERNETES_DOWNLOADS/$kubernetes_release/bin/linux/$(architecture)/$program" "$folder/$program"
      chmod +x "$folder/$program"
    fi
    link "$folder/$program"
    have_kubernetes "$program" || fail "$folder/$program is not $kubernetes_minor; remove build/tools and retry"
  done
}

from_go() {
  need_go
  say "building $1"
  CGO_ENABLED=0 GOBIN=$tools/bin go install "$1"
  hash -r
}

# need_builder PROGRAM MAJOR_VERSION CONDA_PACKAGE GO_PACKAGE
need_builder() {
  [[ $("$1" version 2>/dev/null) != *v"$2".* ]] || return 0
  if from_conda_forge "$1" "$3=$2"; then link "$tools/$1/bin/$1"; else from_go "$4"; fi
}

need_helm() { need_builder helm 4 kubernetes-helm "$helm_package"; }
need_kustomize() { need_builder kustomize 5 kustomize "$kustomize_package"; }

have_go() {
  local version
  version=$(GOTOOLCHAIN=local go env GOVERSION 2>/dev/null) || return 1
  printf '%s\n' "go$go_minor" "$version" | sort --version-sort --check=quiet
}

# For the oracle that templates are tested against. Debian's Go is too old to build it.
need_go() {
  ! have_go || return 0
  if ! from_conda_forge go "go-nocgo=$go_minor"; then
    rm -rf "$tools/go"
    download "$GO_DOWNLOADS/go$go_release.linux-$(architecture).tar.gz" "$tools/go.tar.gz"
    tar -xzf "$tools/go.tar.gz" -C "$tools"
    rm "$tools/go.tar.gz"
  fi
  link "$tools/go/bin/"{go,gofmt}
  have_go || fail "build/tools/bin/go does not run"
}

need_actionlint() {
  if ! have actionlint && from_conda_forge actionlint actionlint=1.7; then
    link "$tools/actionlint/bin/actionlint"
  fi
  have actionlint || from_go github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
}

need_python_linters() {
  local venv=$tools/python
  [ "$(cat "$venv/installed" 2>/dev/null)" != "${python_linters[*]}" ] || return 0
  say "installing ${python_linters[*]} into build/tools"
  /usr/bin/python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check "${python_linters[@]}"
  link "$venv/bin/"{ruff,mypy}
  echo "${python_linters[*]}" >"$venv/installed"
}

# need_from_pypi PROGRAM PACKAGE
need_from_pypi() {
  ! have "$1" || return 0
  say "installing $2 into build/tools"
  /usr/bin/python3 -m venv "$tools/$1"
  "$tools/$1/bin/pip" install --quiet --disable-pip-version-check "$2"
  link "$tools/$1/bin/$1"
}

[ $# -gt 0 ] || set -- build cluster unit e2e dist bench lint
wanted=()
for job in "$@"; do
  [ -n "${packages[$job]:-}" ] || fail "there is no job \"$job\"; choose from: ${!packages[*]}"
  read -r -d '' -a names <<<"${packages[$job]}" || true
  wanted+=("${names[@]}")
done
install_packages "${wanted[@]}"

for job in "$@"; do
  case $job in
    cluster) need_unpacked etcd etcd-server; need_kubernetes kube-apiserver kubectl ;;
    unit | images) need_go ;;
    bench)
      need_go
      need_helm
      need_kustomize
      need_from_pypi argocheck argocheck==0.5.0
      ;;
    e2e)
      need_kubernetes kube-controller-manager
      need_helm
      need_kustomize
      need_unpacked promtool prometheus
      ;;
    demo | dist) need_helm ;;
    arm64) packaging/debian-root.sh arm64 "$tools/sysroot-arm64" base-files libstdc++-12-dev "${libraries[@]}" ;;
    zig) need_from_pypi python-zig ziglang==0.15.2 ;;
    krew) have krew || from_go sigs.k8s.io/krew/cmd/krew@v0.4.3 ;;
    lint)
      need_go
      need_python_linters
      need_actionlint
      ;;
  esac
done
