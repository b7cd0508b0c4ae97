#!/usr/bin/env bash
# The script of examples/ci/gitlab.yml.
set -euo pipefail
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/ci/job.sh
source "$scripts/job.sh"
# shellcheck source=tools/ci/base.sh
source "$scripts/base.sh"

# Taken out of the environment, which the project's own build would see.
push_url=${TALLYGRIND_PUSH_URL:-}
unset TALLYGRIND_PUSH_URL

"$scripts/install.sh" "$PWD/.tallygrind-cache"
export PATH=$PWD/.tallygrind-cache/bin:$PATH
enter_project tallygrind-report
export TALLYGRIND_PROJECT=.
deepen

request=${CI_MERGE_REQUEST_EVENT_TYPE:-} default=${CI_DEFAULT_BRANCH:-}
branch=${CI_COMMIT_BRANCH:-$default}
push=("${CI_COMMIT_BEFORE_SHA:-}" "$branch" "$default")
if [[ -z $request && -n $push_url && ($branch == "$default" || ${CI_COMMIT_REF_PROTECTED:-} == true) ]]; then
  git config remote.tallygrind.url "$push_url"
  trap 'git config --remove-section remote.tallygrind' EXIT
  "$scripts/record.sh" tallygrind "$reports" "$(start_of_push "${push[@]}")"
  exit
elif [[ -n ${TALLYGRIND_BASE:-} ]]; then
  base_named "$TALLYGRIND_BASE"
elif [[ $request == detached ]]; then
  base_of_request "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}" '' ''
elif [[ -n $request ]]; then
  base_of_request "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-}" "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-}" "$(git rev-parse HEAD)"
elif [[ $branch == "$default" ]]; then
  base_of_push "${push[@]}"
else
  # A merge request goes by its branch's last pipeline, so that must judge the earlier pushes too.
  base_of_branch "$branch" "$default"
fi
"$scripts/gate.sh" "$base" "$reports"
