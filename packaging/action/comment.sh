#!/bin/bash
# Keeps one comment on the pull request up to date with the report of `diff`.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/workflow.bash"

repository=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY
marker="<!-- appset-guard/v1 diff $COMPARISON_ID -->"
answer=$work/answer.json
page_size=100

give_up() {
  annotate "$1" "No comment on the pull request" "$2 The report is in the job's summary."
  exit 0
}

# call METHOD URL [CURL_FLAG...] leaves the body in $answer. The token is on no command line.
call() {
  local code
  code=$(curl --silent --show-error --max-time 60 --request "$1" --url "$2" "${@:3}" \
    --header @<(echo "Authorization: Bearer $TOKEN") --header "Accept: application/vnd.github+json" \
    --header "Content-Type: application/json" --header "X-GitHub-Api-Version: 2022-11-28" \
    --output "$answer" --write-out '%{http_code}') || give_up warning "GitHub's API did not answer."
  [[ $code != 2?? ]] || return 0
  if [ "$code" = 403 ] && ! grep -qi 'rate limit' "$answer"; then
    give_up notice "The token may not write one: it needs \"pull-requests: write\", which a fork never gets."
  fi
  give_up warning "GitHub's API answered $1 $2 with status $code."
}

# Sets `own` to the comments that this token's user wrote for this comparison. Anyone can copy the marker.
find_own_comments() {
  local login page comment
  # Unlike GET /user, this answers for a workflow's token too.
  call POST "$GITHUB_GRAPHQL_URL" --retry 2 --data '{"query": "{ viewer { login } }"}'
  login=$(jq -er .data.viewer.login "$answer") || give_up warning "GitHub's API did not name the token's user."
  own=()
  for ((page = 1; ; page++)); do
    call GET "$repository/issues/$PULL_REQUEST/comments?per_page=$page_size&page=$page" --retry 2
    while read -r comment; do own+=("$comment"); done < <(jq --arg login "$login" --arg marker "$marker" \
      '.[] | select(.user.login == $login and (.body // "" | startswith($marker))) | .id' "$answer")
    [ "$(jq length "$answer")" -ge "$page_size" ] || break
  done
}

print_body() {
  local shown
  # In a code span, only a backtick and the end of a line mean anything.
  shown=$(tr -s '`[:cntrl:] ' ' ' <<<"${LABEL:0:200}")
  echo "$marker"
  if [ -n "$REPORT" ]; then
    cat "$REPORT"
  else
    echo "### AppSet Guard could not compare this change"
    printf '\n%s\n' "Nothing is known of what it deploys or prunes. The job's log says why."
  fi
  printf '\n---\n'
  [ -z "$HTML_URL" ] || printf '%s' "[Side-by-side report]($HTML_URL) · "
  printf '%s' "[Job]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID) · "
  [ "$shown" = ". " ] || printf '%s' "\`${shown% }\` · "
  echo "$PULL_REQUEST_HEAD"
}

command -v jq >/dev/null || give_up warning "The runner has no jq."
find_own_comments
# A pull request that deploys nothing needs no comment, unless an earlier one says otherwise.
[[ $STATUS != 0 || ${#own[@]} -gt 0 ]] || exit 0

call GET "$repository/pulls/$PULL_REQUEST" --retry 2
if [ "$(jq -r .head.sha "$answer")" != "$PULL_REQUEST_HEAD" ]; then
  echo "The pull request has a newer commit, whose run writes the comment."
  exit 0
fi

print_body | jq --raw-input --slurp '{body: .}' >"$work/comment.json"
if [ ${#own[@]} = 0 ]; then
  # Not retried, since a request whose answer was lost may have made the comment.
  call POST "$repository/issues/$PULL_REQUEST/comments" --data-binary "@$work/comment.json"
else
  call PATCH "$repository/issues/comments/${own[0]}" --retry 2 --data-binary "@$work/comment.json"
  # Two runs at the same moment may each have made one.
  for extra in "${own[@]:1}"; do call DELETE "$repository/issues/comments/$extra"; done
fi
