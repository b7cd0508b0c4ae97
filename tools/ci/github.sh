#!/usr/bin/env bash
# The measuring step of action.yml.
set -euo pipefail
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
reports=$(mktemp -d "$RUNNER_TEMP/tallygrind-report.XXXXXX")

head=$(git -C "${TALLYGRIND_PROJECT:-.}" rev-parse HEAD)
if [[ $(git -C "${TALLYGRIND_PROJECT:-.}" rev-parse --is-shallow-repository) == true ]]; then
  git -C "${TALLYGRIND_PROJECT:-.}" fetch --quiet --unshallow --no-recurse-submodules origin "$head"
fi

status=0
if [[ $GITHUB_EVENT_NAME == push && ${TALLYGRIND_HISTORY:-} == true ]]; then
  "$scripts/record.sh" origin "$reports" || status=$?
elif [[ $GITHUB_EVENT_NAME == pull_request_target ]]; then
  echo "tallygrind builds and runs the code of a pull request, so it needs the event pull_request." >&2
  exit 2
elif [[ -n ${PULL_REQUEST_BASE:-} && $head != "$GITHUB_SHA" ]]; then
  # The workflow has checked out the pull request's own commit, and not its merge.
  "$scripts/gate.sh" "$(git -C "${TALLYGRIND_PROJECT:-.}" merge-base "$PULL_REQUEST_BASE" HEAD)" "$reports" || status=$?
else
  # What the merge was made from, however far the branch has moved by the time of a re-run.
  "$scripts/gate.sh" 'HEAD^1' "$reports" || status=$?
fi

echo "status=$status" >>"$GITHUB_OUTPUT"
if [[ -f $reports/summary.md ]]; then
  cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"
  echo "report=$reports" >>"$GITHUB_OUTPUT"
fi
exit "$status"
