#!/usr/bin/env bash
# `record.sh REMOTE FOLDER` records HEAD in the history, pushes that, and leaves its page in FOLDER.
set -euo pipefail
mkdir -p "$2"
reports=$(cd "$2" && pwd)
cd -- "${TALLYGRIND_PROJECT:-.}"

branch=("--branch=${TALLYGRIND_NAME:-tallygrind}-history" "--remote=$1")
tallygrind history fill 'HEAD^!' --again --push "${branch[@]}"
tallygrind history show "${branch[@]}" --export "markdown=$reports/summary.md" --export "html=$reports/report.html"
