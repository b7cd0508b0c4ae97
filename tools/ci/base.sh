# shellcheck shell=bash
# Finds the commit that a change is judged against. Each `base_...` sets `base`, or ends the job.

no_base() {
  give_up "The base to compare with is not known: $1 Name one with the action's input \`base\`, or on GitLab with TALLYGRIND_BASE."
}

fetch() { GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

# Fork points and acceptances may lie anywhere in the history.
deepen() {
  [[ $(git rev-parse --is-shallow-repository) == true ]] || return 0
  fetch --unshallow origin "$(git rev-parse HEAD)" || fetch --unshallow origin ||
    give_up "The checkout is shallow, and the rest could not be fetched. Check out the whole history."
}

# The services write zeros where there is no commit.
is_commit_id() { [[ $1 =~ ^[0-9a-f]{40,64}$ && $1 == *[^0]* ]]; }

obtain() { is_commit_id "$1" && { git cat-file -e "$1^{commit}" 2>/dev/null || fetch origin "$1"; }; }

# `tip_of REMOTE_NAME LOCAL_NAME`. What a reused checkout has may be old, so the remote comes first.
tip_of() {
  local name=$2
  if fetch -- origin "$1" 2>/dev/null; then name=FETCH_HEAD; fi
  git rev-parse --quiet --verify --end-of-options "$name^{commit}"
}

tip_of_branch() { [[ -n $1 ]] && tip_of "refs/heads/$1" "refs/remotes/origin/$1"; }

# The latest commit that HEAD shares with any of these.
base_shared_with() {
  base=$(git merge-base HEAD "$@") || no_base "what is checked out has no commit in common with $1."
}

base_named() {
  local tip
  tip=$(tip_of "$1" "$1") || give_up "The base that was named is neither in the checkout nor at its origin."
  base_shared_with "$tip"
}

# `base_of_request TARGET SOURCE MERGE [TARGET_BRANCH]`: the tips of the two branches as the event
# gives them, and the commit that the service made of them, if any.
base_of_request() {
  local target=$1 parents=() head tip
  head=$(git rev-parse HEAD)
  if obtain "$3"; then read -ra parents < <(git rev-list --no-walk --parents "$3"); fi
  # An event's target may be older than the one that was merged, and others' changes lie between.
  if [[ ${#parents[@]} == 3 && (${parents[2]} == "$2" || -z $1$2) ]]; then target=${parents[1]}; fi
  is_commit_id "$target" || no_base "the event does not name it."
  obtain "$target" || no_base "the event names $target, which could not be fetched."
  base_shared_with "$target"
  if [[ $head == "$2" || $head == "$3" ]] || ! tip=$(tip_of_branch "${4:-}"); then tip=$base; fi
  ! git merge-base --is-ancestor HEAD "$tip" ||
    give_up "What is checked out is already part of the target branch, so it is not the change to be judged."
}

# `base_of_branch BRANCH DEFAULT_BRANCH`: all that the branch has of its own.
base_of_branch() {
  local tip
  tip=$(tip_of_branch "$2") || no_base "the default branch could not be fetched."
  base_shared_with "$tip"
  [[ $1 != "$2" || $base != "$(git rev-parse HEAD)" ]] ||
    no_base "this is the default branch, and the event names no earlier commit of it that can be fetched."
}

# `base_of_push BEFORE BRANCH DEFAULT_BRANCH`
base_of_push() {
  local tip
  if ! obtain "$1"; then
    base_of_branch "$2" "$3"
  elif git merge-base --is-ancestor "$1" HEAD || git merge-base --is-ancestor HEAD "$1"; then
    base=$1
  elif [[ $2 != "$3" ]] && tip=$(tip_of_branch "$3"); then
    base_shared_with "$1" "$tip" # A rebase brings in commits that are not the branch's own.
  else
    base_shared_with "$1" # The commits that a forced push replaced may never have passed.
  fi
}

# Takes the same, and prints that base or nothing: a history can do without one.
start_of_push() (
  # shellcheck disable=SC2317 # The functions above call it.
  give_up() { exit 0; }
  base_of_push "$@"
  echo "$base"
)
