#!/usr/bin/env bash
# `sysroot.sh FOLDER` unpacks the ARM64 packages that the tests need, and changes nothing on the system.
set -euo pipefail
root=$1
work=$root.download
rm -rf "$root" "$work"
mkdir -p "$work"/{lists,archives}/partial "$work/root"
touch "$work/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
  -o "Dir::State::Lists=$work/lists" -o "Dir::State::status=$work/status" -o "Dir::Cache::archives=$work/archives"
  -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= -o APT::Sandbox::User=root)
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends valgrind libstdc++6 libgomp1 libfmt-dev \
  libboost-filesystem-dev libdw-dev libutf8proc-dev libcapstone-dev libsimdjson-dev zlib1g-dev \
  libbenchmark-dev libtomlplusplus-dev python3 dash
for package in "$work"/archives/*.deb; do dpkg-deb -x "$package" "$work/root"; done

# Only what is ARM64's own goes over the system's /usr, so that its compilers and tools stay native.
mkdir -p "$root"/{bin,libexec,include,lib/aarch64-linux-gnu}
cd "$work/root"
cp -a usr/lib/{aarch64-linux-gnu,debug,python3.*} "$root/lib/"
[[ ! -d lib ]] || cp -a lib/aarch64-linux-gnu lib/ld-linux-aarch64.so.1 "$root/lib/"
[[ ! -e usr/lib/ld-linux-aarch64.so.1 ]] || cp -a usr/lib/ld-linux-aarch64.so.1 "$root/lib/"
cp -a usr/include/aarch64-linux-gnu "$root/include/"
cp -a usr/libexec/valgrind "$root/libexec/"
cp -a usr/bin/{valgrind,valgrind.bin,python3.*} "$root/bin/"
find . -path '*bin/dash' -type f -exec cp {} "$root/bin/" \;
cd /
rm -rf "$work"
