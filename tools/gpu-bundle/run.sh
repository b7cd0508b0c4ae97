#!/usr/bin/env bash
# run.sh [FOLDER]: checks every kernel and the timer on this machine's GPU, and saves the three
# studies in FOLDER (default: results). DEVICE=cpu rehearses the same steps without a GPU.
set -euo pipefail

mkdir -p "${1:-results}"
results=$(cd "${1:-results}" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")"
device=${DEVICE:-cuda}
elements=10485760
[[ $device == cuda ]] || elements=4096 # A CPU would take ten minutes over the large copies.
PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

say() { printf '==> %3d s: %s\n' "$SECONDS" "$*"; }

compile() {
  nvcc -std=c++20 -O2 -arch=native -DKERNELS_HAVE_CUDA -Isource -Isource/{harness,collector}/include "$@"
}
export -f compile

build() {
  rm -rf built
  mkdir -p built/objects
  # shellcheck disable=SC2016 # The inner shell expands these.
  printf '%s\n' source/kernels/*/*.cu source/kernels/*/{avx2,buffer,cpu,reference,verify}.cpp \
    source/collector/runtime/{blocks,job,other_threads,pinning,server}.cpp |
    xargs -n 1 -P "$(nproc)" bash -c 'compile -c "$0" -o "built/objects/${0//\//_}.o"'
  nvcc -lib built/objects/*kernels*.o -o built/kernels.a
  local suite="source/harness/suite/child/grid.cpp source/harness/suite/child/main.cpp"
  suite+=$(printf ' %s' built/objects/*runtime*.o)
  xargs -L 1 -P "$(nproc)" bash -c 'compile "$@" built/kernels.a' compile <<PROGRAMS
-o built/verify source/kernels/verify.cpp
-o built/timer source/kernels/timer.cu $suite
-o built/copy source/kernels/copy/suite.cpp $suite
-o built/sum source/kernels/sum/suite.cpp $suite
-o built/gather source/kernels/gather/suite.cpp -DKERNELS_GATHER_VARIANT=tuned $suite
-o built/gather_simple source/kernels/gather/suite.cpp -DKERNELS_GATHER_VARIANT=simple $suite
PROGRAMS
}

median_ns() { ./tallygrind show "$results/$1.json" --format csv | awk -F , -v name="$2" '$1 == name { print $10 }'; }

# The shortest kernel runs in batches when hot. 5 us are allowed for the events and its start.
check_timer() {
  local cache duration
  for cache in cold hot; do
    ./tallygrind run built/timer --mode time --gpu-cache "$cache" -o "$results/timer_$cache.json" || failed+=" timer"
    for duration in 20000 500000 5000000; do
      awk -v known="$duration" -v timed="$(median_ns "timer_$cache" "spin/ns=$duration")" \
        'BEGIN { exit !(timed > 0.97 * known && timed < 1.03 * known + 5000) }' ||
        failed+=" timer($cache,${duration}ns)"
    done
  done
  ./tallygrind run built/timer --mode time --gpu-sync -o "$results/timer_unheld.json" || failed+=" timer"
  awk -v held="$(median_ns timer_cold spin/ns=20000)" -v unheld="$(median_ns timer_unheld spin/ns=20000)" \
    'BEGIN { exit !(held < unheld) }' || failed+=" timer(hold)"
}

# Unless the driver is in persistence mode, each of the 270 processes would start the card anew.
keep_driver_loaded() {
  echo '#include <unistd.h>
    int main() { int count; cudaGetDeviceCount(&count); pause(); }' >built/wait.cu
  compile built/wait.cu -o built/wait
  built/wait &
  # shellcheck disable=SC2064 # The id is the one of now.
  trap "kill $!" EXIT
}

# A case that fails does not cost the other studies.
study() {
  ./tallygrind run "built/$1" --mode time --timeout 60 -o "$results/$1.json" "${@:2}" |
    tee "$results/$1.txt" || failed+=" $1"
}

compare() {
  awk -v what="$1" -v ours="$(median_ns "$2" "$3")" -v theirs="$(median_ns "$2" "$4")" \
    'BEGIN { if (ours > 0 && theirs > 0) printf "%s: %.1f%% of its speed\n", what, 100 * theirs / ours }'
}

command -v nvcc >/dev/null || { say "nvcc was not found. Put it on PATH, or set CUDA_HOME." && exit 1; }
say "building"
build 2> >(grep -v "Cannot find valid GPU" >&2)
say "checking every kernel against its reference"
built/verify "$device"
failed=
if [[ $device == cuda ]]; then
  keep_driver_loaded
  say "checking the timer"
  check_timer
fi
say "timing the studies"
study sum --filter "*/device=$device/*" --samples 100 --pivot n,variant
study gather_simple --filter "*/device=$device" --samples 100
study gather --filter "*/device=$device" --samples 100
study copy --filter "*/device=$device/n=$elements/*" --filter "copy_1GiB" --samples 100 --pivot from,to --min
{
  compare "The capped sum of 2^29 floats beside CUB (aim: 95%)" sum \
    sum/device=cuda/type=float/n=536870912/variant={capped,cub}
  compare "The copy of 1 GiB beside cudaMemcpy (aim: 85%)" copy \
    copy_1GiB/device=cuda/n=268435456/from=float/to=float/variant={specialised,cudaMemcpy}
} | tee "$results/aims.txt"
[[ -z $failed ]] || { say "FAILED:$failed" && exit 1; }
say "done; the results are in $results"
