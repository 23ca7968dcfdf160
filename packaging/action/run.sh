#!/bin/bash
# The Action's first step. action.yml passes each input as the variable INPUT_NAME.
# shellcheck source-path=SCRIPTDIR
here=$(dirname "$0")
source "$here/workflow.bash"
source "$here/base.bash"

download() {
  curl --fail --silent --show-error --location --retry 3 --proto '=https,file' --proto-redir '=https' \
    --output "$2" --url "$1" || fail "cannot download $1"
}

install_plugin() {
  local system version archive url expected folder=$work/plugin
  system=$(uname -s | tr '[:upper:]' '[:lower:]')
  [[ $system == linux || $system == darwin ]] || fail "this action needs a Linux or macOS runner"
  version=$(sed -n 's/^project(appset-guard VERSION \([0-9.]*\) .*/\1/p' "$here/../../CMakeLists.txt")
  archive=kubectl-appset_${version}_${system}_$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/').tar.gz
  url=${INPUT_DOWNLOAD_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version}
  mkdir "$folder"

  download "${url%/}/$archive" "$folder/$archive"
  expected=$(tr A-F a-f <<<"$INPUT_SHA256")
  if [ -z "$expected" ]; then
    download "${url%/}/SHA256SUMS" "$folder/SHA256SUMS"
    expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$folder/SHA256SUMS")
  fi
  [ "$(sha256sum <"$folder/$archive")" = "$expected  -" ] || fail "$archive does not match its checksum"

  tar -xzf "$folder/$archive" -C "$folder"
  echo "$folder" >>"$GITHUB_PATH"
  PATH=$folder:$PATH
}

# add_flags PREFIX LINES
add_flags() {
  local line
  while read -r line; do
    [ -z "$line" ] || flags+=("$1$line")
  done <<<"${2//$'\r'/}"
}

# report COMMAND FORMAT FILE repeats the run in another format. Its builds are in the cache by now.
report() {
  local again=0
  kubectl-appset "$1" "${flags[@]}" "--output=$2" >"$3" 2>"$work/log" || again=$?
  [ "$again" = "$status" ] || { cat "$work/log"; fail "$1 gave status $status, and then $again"; }
}

validate() {
  flags+=(${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"} ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"})
  kubectl-appset validate "${flags[@]}" --output=github >>"$commands" || status=$?
  verdict=$status
  [ "$status" -le 1 ] || return 0
  report validate markdown "$work/report.md"
  cat "$work/report.md" >>"$GITHUB_STEP_SUMMARY"
  set_output report "$work/report.md"
}

# The same in each run on a pull request, and different for each comparison of one run.
comparison_id() {
  local parts=("$GITHUB_WORKFLOW" "$GITHUB_JOB" "$MATRIX" "$INPUT_PATH" "$INPUT_POLICY" "$INPUT_ARGS")
  [ -z "$INPUT_NAME" ] || parts=("$INPUT_NAME")
  printf '%s\0' "${parts[@]}" | sha256sum | cut -c 1-12
}

compare() {
  local headline html=$work/appset-diff-$id.html
  [[ $INPUT_FAIL_ON =~ ^(blocked|change|never)?$ ]] || fail "for diff, fail-on is blocked, change or never"
  choose_base
  kubectl-appset diff "${flags[@]}" || status=$?
  [[ $status == [013] ]] || fail "diff could not compare the two sides; the log says why"

  report diff markdown "$work/report.md"
  report diff html "$html"
  cat "$work/report.md" >>"$GITHUB_STEP_SUMMARY"
  set_output report "$work/report.md"
  set_output html "$html"

  headline=$(sed -n '1s/^#* //p' "$work/report.md")
  case $status in
    1) annotate notice "Applications change" "$headline" ;;
    3) annotate error "The deletion guard would stop this change" "$headline" ;;
  esac
  case ${INPUT_FAIL_ON:-blocked}:$status in
    blocked:3 | change:[13]) verdict=$status ;;
  esac
}

if [ "$INPUT_COMMAND" = diff ]; then
  # Set before anything can fail, so that a failure replaces the last run's comment.
  id=$(comparison_id)
  set_output id "$id"
fi
for switch in "$INPUT_COMMENT" "$INPUT_UPLOAD"; do
  [[ $switch =~ ^(true|false)$ ]] || fail "comment and upload are true or false, not \"$switch\""
done
# With no file, the plugin would turn to a cluster.
[[ $INPUT_PATH == *[![:space:]]* ]] || fail "the input \"path\" is empty"

flags=(${INPUT_POLICY:+"--policy=$INPUT_POLICY"})
add_flags --filename= "$INPUT_PATH"
add_flags "" "$INPUT_ARGS"

status=0
verdict=0
case $INPUT_COMMAND in
  validate) install_plugin; validate ;;
  diff) install_plugin; compare ;;
  install) install_plugin ;;
  *) fail "command is validate, diff or install, not \"$INPUT_COMMAND\"" ;;
esac
set_output status "$status"
exit "$verdict"
