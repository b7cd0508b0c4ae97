#!/usr/bin/env bash
# make.sh BUILD FOLDER: fills a new FOLDER with all that a machine with only a driver and nvcc needs.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$1
bundle=$2
mkdir "$bundle"
mkdir -p "$bundle"/{bin,lib,share,source/{harness,collector,valgrind}}

# The command travels with its libraries and their loader, so that any glibc there will do.
cp "$build/bin/tallygrind" "$bundle/lib/"
ldd "$build/bin/tallygrind" | sed -n 's|^\s*\(.* => \)\{0,1\}\(/.*\) (0x.*|\2|p' |
  xargs -d '\n' cp -L -t "$bundle/lib"
chmod u+w "$bundle"/lib/*
strip --strip-debug "$bundle"/lib/lib*
cat >"$bundle/bin/tallygrind" <<'WRAPPER'
#!/bin/sh
lib=$(readlink -f "$0")
lib=${lib%/bin/*}/lib
exec "$lib"/ld-linux*.so.* --library-path "$lib" "$lib/tallygrind" "$@"
WRAPPER
chmod +x "$bundle/bin/tallygrind"
ln -s bin/tallygrind "$bundle/tallygrind"
cp -r "$build/share/tallygrind" "$bundle/share/"
[[ ! -d $build/libexec ]] || cp -r "$build/libexec" "$bundle/"

# The suites travel as source, to be built for the card and the toolkit that are there.
cp -r "$root/kernels" "$bundle/source/"
cp -r "$root"/harness/{include,suite} "$bundle/source/harness/"
cp -r "$root"/collector/{include,runtime,protocol.hpp} "$bundle/source/collector/"
valgrind_headers=$(sed -n 's/^VALGRIND_INCLUDE_DIR:PATH=//p' "$build/CMakeCache.txt")
cp "$valgrind_headers"/valgrind/{valgrind,callgrind}.h "$bundle/source/valgrind/"
cp "$root"/tools/gpu-bundle/{run.sh,steps.sh,torch_timing.py} "$root/LICENSE" "$bundle/"
