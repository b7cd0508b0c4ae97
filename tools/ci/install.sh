#!/usr/bin/env bash
# `install.sh PREFIX` puts the command there, unless a cache has already, and installs its packages.
# `install.sh --key` prints what that cache must be keyed by: our source and the runner's image.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

digest=$({
  cd "$root"
  find CMakeLists.txt cmake stats collector harness tools examples/ci -type f ! -name '*.pyc' -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum
  cat /etc/os-release
  echo "${ImageOS:-} ${ImageVersion:-}"
} | sha256sum)
key=tallygrind-$(uname -m)-${digest:0:32}

prefix=${1:?give a folder, or --key}
if [[ $prefix == --key ]]; then
  echo "$key"
  exit
fi
if [[ -f $prefix/key && $(<"$prefix/key") == "$key" ]] && "$prefix/bin/tallygrind" --version; then
  # All that a miss installs, or a project that uses one of them would build only on a miss.
  "$root/tools/dev" packages
else
  "$root/tools/dev" install "$prefix"
  echo "$key" >"$prefix/key"
fi
