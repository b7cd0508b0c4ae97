#!/usr/bin/env bash
# The measuring step of action.yml.
set -euo pipefail
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/ci/job.sh
source "$scripts/job.sh"
# shellcheck source=tools/ci/base.sh
source "$scripts/base.sh"

publish() {
  echo "status=$?" >>"$GITHUB_OUTPUT"
  [[ -f $reports/summary.md ]] || return 0
  cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"
  echo "report=$reports" >>"$GITHUB_OUTPUT"
}
reports=$(mktemp -d "$RUNNER_TEMP/tallygrind-report.XXXXXX")
trap publish EXIT

[[ $GITHUB_EVENT_NAME != pull_request_target ]] ||
  give_up "tallygrind builds and runs the code of a pull request, so it needs the event pull_request." 2
enter_project "$reports"
export TALLYGRIND_PROJECT=.
deepen

branches=("${GITHUB_REF#refs/heads/}" "$DEFAULT_BRANCH")
if [[ $GITHUB_EVENT_NAME == push && $TALLYGRIND_HISTORY == true ]]; then
  "$scripts/record.sh" origin "$reports" "$(start_of_push "$PUSH_BEFORE" "${branches[@]}")"
  exit
elif [[ -n $TALLYGRIND_BASE ]]; then
  base_named "$TALLYGRIND_BASE"
else
  case $GITHUB_EVENT_NAME in
  pull_request*) base_of_request "$PULL_REQUEST_BASE" "$PULL_REQUEST_HEAD" "$GITHUB_SHA" "${GITHUB_BASE_REF:-}" ;;
  merge_group) base_of_request "$MERGE_GROUP_BASE" '' '' ;;
  push) base_of_push "$PUSH_BEFORE" "${branches[@]}" ;;
  *) base_of_branch "${branches[@]}" ;;
  esac
fi
"$scripts/gate.sh" "$base" "$reports"
