#!/usr/bin/env bash
# `gate.sh BASE FOLDER` gates HEAD against BASE, and leaves the reports in FOLDER.
# TALLYGRIND_PROJECT is the folder with tallygrind.toml. TALLYGRIND_ARGUMENTS has a word on each line.
set -euo pipefail
base=$1
mkdir -p "$2"
reports=$(cd "$2" && pwd)
rm -f "$reports"/{summary.md,report.html,junit.xml,comparison.json}
cd -- "${TALLYGRIND_PROJECT:-.}"

arguments=()
while IFS= read -r word; do
  word=${word%$'\r'}
  [[ -z $word ]] || arguments+=("$word")
done <<<"${TALLYGRIND_ARGUMENTS:-}"

status=0
tallygrind revs "$base" HEAD --check -o "$reports/comparison.json" --export "markdown=$reports/summary.md" \
  --export "html=$reports/report.html" --export "junit=$reports/junit.xml" "${arguments[@]}" || status=$?

# So that the comment of an earlier run does not go on saying that all is well.
if [[ ! -f $reports/summary.md ]]; then
  printf '### Gate FAILED: nothing could be compared.\n\nThe log of the job says why.\n' >"$reports/summary.md"
fi
exit "$status"
