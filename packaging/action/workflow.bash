# shellcheck shell=bash
# How the Action's steps talk to the runner. It reads commands in all that a step prints, and git, curl and the
# plugin repeat users' text. So commands are off while a step runs, and its own are printed as it ends.
#
# On macOS these scripts get bash 3.2 and BSD's tools.
set -euo pipefail
exec 2>&1

work=$(mktemp -d "$RUNNER_TEMP/appset.XXXXXX")
commands=$work/commands
touch "$commands"
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
trap 'printf "\n::%s::\n" "$resume"; cat "$commands"' EXIT

# annotate LEVEL TITLE MESSAGE. The message stays on one line, so nothing in it is taken for a command.
annotate() {
  local message=${3//'%'/%25}
  message=${message//$'\r'/%0D}
  echo "::$1 title=$2::${message//$'\n'/%0A}" >>"$commands"
}

fail() {
  annotate error "AppSet Guard" "$1"
  exit 2
}

set_output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }
