#!/usr/bin/env bash
# A short tour. `tools/dev demo` builds tallygrind and runs this.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

step() { printf '\n### %s\n\n' "$*"; }
run() {
  local word shown=''
  for word in "$@"; do
    if [[ $word =~ ^[-[:alnum:]_./=%]+$ ]]; then shown+=" $word"; else shown+=" '$word'"; fi
  done
  printf '$%s\n' "$shown"
  "$@"
}

step "Count and time a statement"
run tallygrind count 'v.push_back(1);' --setup 'std::vector<int> v;' \
  --global-setup '#include <vector>' -n 1000 --repeats 2 --time
