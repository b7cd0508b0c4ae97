#!/usr/bin/env bash
# `gate.sh BASE FOLDER` gates HEAD against BASE, and leaves the reports in FOLDER.
set -euo pipefail
# shellcheck source=tools/ci/job.sh
source "$(dirname "${BASH_SOURCE[0]}")/job.sh"
enter_project "$2"

status=0
tallygrind revs "$1" HEAD --check -o "$reports/comparison.json" --export "markdown=$reports/summary.md" \
  --export "text=$reports/summary.txt" --export "html=$reports/report.html" \
  --export "junit=$reports/junit.xml" --export "code-quality=$reports/code-quality.json" \
  "${arguments[@]}" || status=$?
[[ -f $reports/summary.md ]] || give_up "The lines before this one in the log of the job say why." $((status ? status : 1))
exit "$status"
