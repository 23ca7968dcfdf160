#!/bin/bash
# The GitHub Action. action.yml passes each input as the variable INPUT_NAME.
set -euo pipefail

# annotate LEVEL TITLE MESSAGE. The message stays on one line, so nothing in it is taken for a command.
annotate() {
  local message=${3//'%'/%25}
  message=${message//$'\r'/%0D}
  echo "::$1 title=$2::${message//$'\n'/%0A}"
}

fail() {
  annotate error "AppSet Guard" "$1"
  exit 2
}

download() {
  curl --fail --silent --show-error --location --retry 3 --proto '=https,file' --proto-redir '=https' \
    --output "$2" --url "$1" || fail "cannot download $1"
}

install_plugin() {
  local version archive url expected folder
  [ "$(uname -s)" = Linux ] || fail "this action needs a Linux runner"
  version=$(sed -n 's/^project(appset-guard VERSION \([0-9.]*\) .*/\1/p' "$(dirname "$0")/../CMakeLists.txt")
  archive=kubectl-appset_${version}_linux_$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/').tar.gz
  url=${INPUT_DOWNLOAD_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version}
  folder=$(mktemp -d "$RUNNER_TEMP/appset.XXXXXX")

  download "${url%/}/$archive" "$folder/$archive"
  expected=${INPUT_SHA256,,}
  if [ -z "$expected" ]; then
    download "${url%/}/SHA256SUMS" "$folder/SHA256SUMS"
    expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$folder/SHA256SUMS")
  fi
  [ "$(sha256sum <"$folder/$archive")" = "$expected  -" ] || fail "$archive does not match its checksum"

  tar -xzf "$folder/$archive" -C "$folder"
  echo "$folder" >>"$GITHUB_PATH"
  PATH=$folder:$PATH
}

validate() {
  kubectl-appset validate "${flags[@]}" --output=github \
    ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"} ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} || status=$?
  verdict=$status
}

compare() {
  local changes report command=(kubectl-appset diff "${flags[@]}" "--from-rev=$INPUT_BASE")
  [ -n "$INPUT_BASE" ] || fail "outside a pull request, diff needs the input \"base\""
  [[ $INPUT_FAIL_ON =~ ^(|blocked|change|never)$ ]] || fail "for diff, fail-on is blocked, change or never"

  changes=$("${command[@]}") || status=$?
  case $status in
    0) ;;
    1) annotate notice "Applications change" "$changes" ;;
    3) annotate error "The deletion guard would stop this change" "$changes" ;;
    *) fail "diff could not compare with $INPUT_BASE; the log says why" ;;
  esac

  report=$(mktemp --suffix=.md "$RUNNER_TEMP/appset-diff.XXXXXX")
  "${command[@]}" --output=markdown >"$report" 2>/dev/null || [ $? = "$status" ]
  cat "$report" >>"$GITHUB_STEP_SUMMARY"
  echo "report=$report" >>"$GITHUB_OUTPUT"
  case ${INPUT_FAIL_ON:-blocked}:$status in
    blocked:3 | change:[13]) verdict=$status ;;
  esac
}

flags=(${INPUT_POLICY:+"--policy=$INPUT_POLICY"})
while read -r path; do
  [ -z "$path" ] || flags+=("--filename=$path")
done <<<"$INPUT_PATH"
# With no file, the plugin would turn to a cluster.
[[ $INPUT_PATH == *[![:space:]]* ]] || fail "the input \"path\" is empty"

status=0
verdict=0
case $INPUT_COMMAND in
  validate) install_plugin; validate ;;
  diff) install_plugin; compare ;;
  install) install_plugin ;;
  *) fail "command is validate, diff or install, not \"$INPUT_COMMAND\"" ;;
esac
echo "status=$status" >>"$GITHUB_OUTPUT"
exit "$verdict"
