# shellcheck shell=bash
# Finds the commit that a pull request is compared with, and fetches it if the checkout is shallow.

# A shallow checkout hides parents from rev-parse, but a commit still names them.
parents_of() { git cat-file commit "$1" | sed -n '1,/^$/s/^parent //p' | paste -sd ' ' -; }

is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
holds() { git cat-file -e "$1^{commit}" 2>/dev/null; }

fetch() {
  git fetch --quiet --no-tags --no-recurse-submodules "$@" ||
    fail "cannot fetch the commit to compare with; give actions/checkout \"fetch-depth: 0\""
}

compare_exactly_with() {
  if is_shallow; then
    holds "$1" || fetch --depth=1 origin "$1"
  else
    holds "$1" || fetch origin "$1"
  fi
  flags+=("--from-rev=$1" --no-merge-base)
}

# For a checkout of the pull request's own branch, or one that an earlier step has committed to.
choose_base_in_history() {
  local base
  ! is_shallow || fetch --unshallow origin "$GITHUB_SHA" "$PULL_REQUEST_HEAD" "$PULL_REQUEST_BASE"
  holds "$PULL_REQUEST_BASE" || fetch origin "$PULL_REQUEST_BASE"
  base=$(git log --first-parent --format=%P "$PULL_REQUEST_BASE..HEAD" |
    awk -v head="$PULL_REQUEST_HEAD" '$2 == head { print $1 }' | tail -n 1)
  if [ -n "$base" ]; then
    compare_exactly_with "$base"
  elif is_commit_of_event || git merge-base --is-ancestor "$PULL_REQUEST_HEAD" HEAD 2>/dev/null; then
    flags+=("--from-rev=$PULL_REQUEST_BASE...")
  else
    # On pull_request_target the default checkout is the base branch, which would pass for "no changes".
    fail "the checkout does not hold the pull request; give actions/checkout its \"ref\", or set \"base\""
  fi
}

is_commit_of_event() { [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; }

# Adds the flags that name the earlier side. GitHub merges a pull request into the base branch as it is now,
# which can be newer than the event's base. Only the merge's first parent leaves others' commits out.
choose_base() {
  local first second
  if [ -n "$INPUT_BASE" ]; then
    flags+=("--from-rev=$INPUT_BASE")
  elif [ -z "$MERGE_GROUP_BASE$PULL_REQUEST_BASE" ]; then
    fail "outside a pull request, diff needs the input \"base\""
  elif ! holds HEAD; then
    fail "there is no git checkout here; run actions/checkout first"
  elif [ -n "$MERGE_GROUP_BASE" ]; then
    compare_exactly_with "$MERGE_GROUP_BASE"
  else
    read -r first second _ <<<"$(parents_of HEAD)"
    if [ "$second" = "$PULL_REQUEST_HEAD" ]; then
      compare_exactly_with "$first"
    else
      choose_base_in_history
    fi
  fi
}
