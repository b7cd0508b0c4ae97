#!/usr/bin/env bash
# `check-system.sh OS_RELEASE_FILE` fails if that distribution's packages cannot build tallygrind.
set -euo pipefail
grep -qsE '^(VERSION|UBUNTU)_CODENAME="?(bionic|focal|jammy|buster|bullseye)' "$1" || exit 0
cat >&2 <<'TEXT'
This system's packages are too old to build tallygrind, which needs g++ 12, Valgrind 3.19 and toml++ 3.
Use Ubuntu 24.04, Debian 12 or later. In a GitHub job, that is `runs-on: ubuntu-24.04` or `container: debian:12`.
Or get what docs/install.md lists in another way, and build with CMake by hand.
TEXT
exit 1
