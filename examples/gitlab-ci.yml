# Merge request jobs for GitLab. docs/reference/ci.md says what the image and the token need.
.appset:
  image: $APPSET_IMAGE
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

appset-validate:
  extends: .appset
  script:
    - kubectl-appset validate -f . -o junit > appset.xml
  artifacts:
    when: always
    reports: {junit: appset.xml}

appset-diff:
  extends: .appset
  # One at a time, so that two pipelines do not both add a note.
  resource_group: appset-diff-$CI_MERGE_REQUEST_IID
  script:
    - |
      # A merged result is compared with its first parent, which a shallow clone names but may lack.
      base=$CI_MERGE_REQUEST_DIFF_BASE_SHA
      if [ "$CI_MERGE_REQUEST_EVENT_TYPE" != detached ]; then
        base=$(git cat-file commit HEAD | awk '$1 == "parent" && !seen++ { print $2 }')
      fi
      git cat-file -e "$base^{commit}" 2>/dev/null || git fetch --quiet --depth=1 origin "$base"

      # The reports stay out of the working tree while it is compared.
      reports=$(mktemp -d)
      compare() { kubectl-appset diff -f . --from-rev "$base" --no-merge-base -o "$1"; }
      status=0
      compare markdown > "$reports/appset-diff.md" || status=$?
      case $status in
        0 | 1 | 3) compare html > "$reports/appset-diff.html" || [ $? = "$status" ] ;;
        *) exit "$status" ;;
      esac
      echo "$status" > "$reports/appset-diff.status"
      mv "$reports"/* .
      [ "$status" != 3 ] || exit 3  # The deletion guard would stop it.
  # This runs after a failure too, and cannot change the job's result.
  after_script:
    - |
      [ "$CI_JOB_STATUS" != canceled ] || exit 0
      [ -n "${APPSET_GITLAB_TOKEN:-}" ] || { echo "No note: APPSET_GITLAB_TOKEN is not set."; exit 0; }
      api() {
        path=$1; shift
        echo "PRIVATE-TOKEN: $APPSET_GITLAB_TOKEN" |
          curl --fail --silent --show-error --max-time 60 --header @- "$@" "$CI_API_V4_URL/$path"
      }
      request=projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID
      marker="<!-- appset-guard/v1 diff $(echo "$CI_JOB_NAME" | sha256sum | cut -c 1-12) -->"
      commit=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}

      # Anyone can copy the marker, so the note must be by the token's user too.
      api user --output user.json
      note= page=1
      while [ -z "$note" ]; do
        api "$request/notes?sort=asc&per_page=100&page=$page" --output notes.json
        note=$(jq --argjson user "$(jq .id user.json)" --arg marker "$marker" \
          'first(.[] | select(.author.id == $user and (.body | startswith($marker))) | .id)' notes.json)
        [ "$(jq length notes.json)" = 100 ] || break
        page=$((page + 1))
      done
      # A merge request that deploys nothing needs no note, unless an earlier one says otherwise.
      if [ -z "$note" ] && grep -qsx 0 appset-diff.status; then exit 0; fi

      api "$request" --output request.json
      [ "$(jq -r .sha request.json)" = "$commit" ] || { echo "No note: there is a newer commit."; exit 0; }

      {
        echo "$marker"
        if [ -e appset-diff.md ]; then
          cat appset-diff.md
          printf '\n---\n[Side-by-side report](%s) · ' "$CI_JOB_URL/artifacts/file/appset-diff.html"
        else
          printf '### AppSet Guard could not compare this change\n\n'
        fi
        echo "[Job]($CI_JOB_URL) · $commit"
      } | jq --raw-input --slurp '{body: .}' > note.json
      if [ -n "$note" ]; then method=PUT; else method=POST; fi
      api "$request/notes${note:+/$note}" --request $method --output /dev/null \
        --header "Content-Type: application/json" --data-binary @note.json
  artifacts:
    when: always
    expose_as: AppSet Guard
    paths: [appset-diff.html]
