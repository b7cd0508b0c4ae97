#!/usr/bin/env bash
# `within.sh SYSROOT COMMAND...` runs a command where ARM64 programs start under QEMU, and where g++
# and Valgrind are ARM64's. That holds in a namespace of its own, and for nothing else on the machine.
set -euo pipefail
[[ $1 == --entered ]] || exec unshare --map-root-user --mount "$0" --entered "$@"
sysroot=$2

for tool in gcc g++ strip objcopy; do ln -sf "aarch64-linux-gnu-$tool" "$sysroot/bin/$tool"; done
ln -sf aarch64-linux-gnu-gcc "$sysroot/bin/cc"
ln -sf aarch64-linux-gnu-g++ "$sysroot/bin/c++"
mount -t overlay overlay -o "lowerdir=$sysroot:/usr" /usr

# Since Linux 6.7 a namespace can have its own interpreters. Before that, the system's must serve.
if mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc 2>/dev/null; then
  printf '%s' ':arm64:M:18:\xb7\x00::/usr/bin/qemu-aarch64-static:F' >/proc/sys/fs/binfmt_misc/register
fi
valgrind --version >/dev/null || {
  echo "ARM64 programs do not start here. That takes Linux 6.7, or QEMU registered with binfmt_misc." >&2
  exit 1
}
exec "${@:3}"
