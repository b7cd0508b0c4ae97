#!/usr/bin/env bash
# The script of examples/ci/gitlab.yml.
set -euo pipefail
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

"$scripts/install.sh" "$PWD/.tallygrind-cache"
export PATH=$PWD/.tallygrind-cache/bin:$PATH

# Taken out of the environment, which the project's own build would see.
push_url=${TALLYGRIND_PUSH_URL:-}
unset TALLYGRIND_PUSH_URL

case ${CI_MERGE_REQUEST_EVENT_TYPE:-} in
merged_result | merge_train) "$scripts/gate.sh" 'HEAD^1' tallygrind-report ;;
detached) "$scripts/gate.sh" "$CI_MERGE_REQUEST_DIFF_BASE_SHA" tallygrind-report ;;
*)
  git config remote.tallygrind.url "${push_url:?set TALLYGRIND_PUSH_URL to record a history}"
  trap 'git config --remove-section remote.tallygrind' EXIT
  "$scripts/record.sh" tallygrind tallygrind-report
  ;;
esac
