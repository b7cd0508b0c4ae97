#!/usr/bin/env bash
# `within.sh SYSROOT COMMAND...` runs a command where ARM64 programs start under QEMU, and where g++
# and Valgrind are ARM64's. That holds in a namespace of its own, and for nothing else on the machine.
set -euo pipefail
[[ $1 == --entered ]] || exec unshare --map-root-user --mount "$0" --entered "$@"
sysroot=$2

for tool in gcc g++ strip objcopy; do ln -sf "aarch64-linux-gnu-$tool" "$sysroot/bin/$tool"; done
ln -sf aarch64-linux-gnu-gcc "$sysroot/bin/cc"
ln -sf aarch64-linux-gnu-g++ "$sysroot/bin/c++"
for tool in clang clang++; do
  # shellcheck disable=SC2016 # For that script to expand.
  printf '#!/bin/sh\nexec %s/%s --target=aarch64-linux-gnu "$@"\n' \
    "$(dirname "$(readlink -f /usr/bin/clang)")" "$tool" >"$sysroot/bin/$tool"
  chmod +x "$sysroot/bin/$tool"
done
gcc -O2 -static "$(dirname "$0")/start.c" -o "$sysroot/bin/start-arm64"
mount -t overlay overlay -o "lowerdir=$sysroot:/usr" /usr

mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc || {
  echo "A namespace can have interpreters of its own only since Linux 6.7." >&2
  exit 1
}
printf '%s' ':arm64:M:18:\xb7\x00::/usr/bin/start-arm64:F' >/proc/sys/fs/binfmt_misc/register
exec "${@:3}"
