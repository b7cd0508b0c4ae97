# shellcheck shell=bash
# What the scripts of a job share. TALLYGRIND_ARGUMENTS has a word on each line.
arguments=()
while IFS= read -r word; do
  word=${word%$'\r'}
  [[ -z $word ]] || arguments+=("$word")
done <<<"${TALLYGRIND_ARGUMENTS:-}"

# `enter_project FOLDER` goes to TALLYGRIND_PROJECT, and makes FOLDER the one for `reports`.
enter_project() {
  mkdir -p "$1"
  reports=$(cd "$1" && pwd)
  rm -f "$reports"/{summary.md,summary.txt,report.html,junit.xml,code-quality.json,comparison.json}
  cd -- "${TALLYGRIND_PROJECT:-.}" || give_up "The project's folder is not there."
  git rev-parse --git-dir &>/dev/null || trust_checkout
  git rev-parse --verify HEAD >/dev/null ||
    give_up "This is not a git checkout. In a container, install git before the step that checks out."
}

# In a container the steps are root's and the checkout is not. The job runs its code in any case.
# This takes a file, since git drops settings from the environment when it clones a submodule.
trust_checkout() {
  local own file theirs=("${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/config" "${HOME:-}/.gitconfig")
  [[ -z ${GIT_CONFIG_GLOBAL:-} ]] || theirs=("$GIT_CONFIG_GLOBAL")
  own=$(mktemp "${RUNNER_TEMP:-/tmp}/tallygrind-git.XXXXXX")
  for file in "${theirs[@]}"; do git config --file "$own" --add include.path "$file"; done
  git config --file "$own" safe.directory '*'
  export GIT_CONFIG_GLOBAL=$own
}

# Leaves a report, so that the comment of an earlier run does not go on saying that all is well.
give_up() {
  printf 'tallygrind: error: %s\n' "$1" >&2
  printf 'Gate FAILED: nothing could be compared.\n\n%s\n' "$1" >"$reports/summary.txt"
  sed '1s/^/### /' "$reports/summary.txt" >"$reports/summary.md"
  exit "${2:-1}"
}
