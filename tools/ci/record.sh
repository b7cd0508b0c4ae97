#!/usr/bin/env bash
# `record.sh REMOTE FOLDER [BASE]` records HEAD and the other commits after BASE in the history,
# pushes that, and leaves its page in FOLDER.
set -euo pipefail
# shellcheck source=tools/ci/job.sh
source "$(dirname "${BASH_SOURCE[0]}")/job.sh"
enter_project "$2"

# The arguments are those of `revs`. A history takes the ones that say what to measure.
filling=() showing=() measure=()
for ((i = 0; i < ${#arguments[@]}; i++)); do
  word=${arguments[i]}
  case $word in
  --) measure+=("${arguments[@]:i+1}") && break ;;
  --check | --no-check | --details | --inclusive | --judge-layout | --prove | --prove-failed) continue ;;
  --*=*) value=${word#*=} ;;
  --* | -o) value=${arguments[++i]:-} ;;
  -*) continue ;;
  *) measure+=("$word") && continue ;;
  esac
  case ${word%%=*} in
  --build) filling+=("--build=$value") ;;
  --config) filling+=("--config=$value") showing+=("--config=$value") ;;
  --limit) [[ $value == *=* ]] || showing+=("--limit=$value") ;;
  esac
done

branch=("--branch=${TALLYGRIND_NAME:-tallygrind}-history" "--remote=$1")
fill() { tallygrind history fill "$1^!" --push "${@:2}" "${branch[@]}" "${filling[@]}" -- "${measure[@]}"; }

# Each costs a build, so of a long push only the latest are recorded. But `history check` needs
# every commit that brought in an acceptance.
if [[ -n ${3:-} ]]; then range=("$3..HEAD") latest=20; else range=(--max-count=100 HEAD) latest=1; fi
mapfile -t commits < <(git rev-list --first-parent "${range[@]}" --)
for ((i = ${#commits[@]} - 1; i > 0; i--)); do
  commit=${commits[i]}
  parent=$(git rev-parse --quiet --verify "$commit^") || parent=
  if ((i < latest)) || [[ -n $(git rev-list -i --grep=Tallygrind-Accept: "$commit" ${parent:+"^$parent"} --) ]]; then
    fill "$commit" || echo "tallygrind: $commit is not recorded, and the job goes on." >&2
  fi
done
fill HEAD --again
tallygrind history show "${branch[@]}" "${showing[@]}" --export "markdown=$reports/summary.md" \
  --export "html=$reports/report.html"
