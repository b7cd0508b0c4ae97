# shellcheck shell=bash
# The steps of run.sh. Each runs in a shell of its own, which ends at the first failure.
: "${results:?}" "${device:?}"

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

time_spins() { ./tallygrind run built/timer --filter "*/device=$device/*" --mode time -o "$results/$1.json" "${@:2}"; }

# An empty kernel gives the overhead of the events. Beyond that, 3% are allowed, and 1 us for the
# steps of the card's own clock.
judge_timer() {
  local overhead duration status=0
  overhead=$(median_ns "$1" "spin/device=$device/ns=0")
  printf '%s: an empty kernel takes %.0f ns\n' "$1" "${overhead:?}" | tee -a "$results/overhead.txt"
  for duration in 20000 500000 5000000; do
    awk -v known="$duration" -v overhead="$overhead" -v timed="$(median_ns "$1" "spin/device=$device/ns=$duration")" \
      'BEGIN { if (timed > 0.97 * known && timed < 1.03 * known + overhead + 1000) exit
               printf "A kernel of %d ns was timed at %d ns.\n", known, timed; exit 1 }' || status=1
  done
  return "$status"
}

check_timer() {
  time_spins "timer_$1" --gpu-cache "$1"
  judge_timer "timer_$1"
}

check_hold() {
  time_spins timer_unheld --gpu-sync
  # A CPU has no launch latency to leave out.
  [[ $device == cpu ]] ||
    awk -v held="$(median_ns timer_cold spin/device=cuda/ns=20000)" \
      -v unheld="$(median_ns timer_unheld spin/device=cuda/ns=20000)" 'BEGIN { exit !(held < unheld) }'
}

count_host_code() {
  if ! command -v valgrind >/dev/null; then
    echo "Left out: there is no Valgrind."
    return
  fi
  ./tallygrind count 'nothing<<<1, 1, 0, stream>>>();' --lang cuda --global-setup '__global__ void nothing() {}' \
    --repeats 2 -o "$results/host_code.json"
}

time_with_torch() {
  if ! "${PYTHON:-python3}" -c 'import torch' 2>/dev/null; then
    echo "Left out: ${PYTHON:-python3} has no PyTorch."
    return
  fi
  PYTHONPATH=share/tallygrind/python "${PYTHON:-python3}" -B torch_timing.py "$device" | tee "$results/torch.txt"
}

study() { ./tallygrind run "built/$1" --mode time --timeout 60 -o "$results/$1.json" "${@:2}" | tee "$results/$1.txt"; }

compare() {
  awk -v what="$1" -v ours="$(median_ns "$2" "$3")" -v theirs="$(median_ns "$2" "$4")" \
    'BEGIN { if (ours > 0 && theirs > 0) printf "%s: %.1f%% of its speed\n", what, 100 * theirs / ours }'
}

report_aims() {
  {
    compare "The capped sum of 2^29 floats beside CUB (aim: 95%)" sum \
      sum/device=cuda/type=float/n=536870912/variant={capped,cub}
    compare "The copy of 1 GiB beside cudaMemcpy (aim: 85%)" copy \
      copy_1GiB/device=cuda/n=268435456/from=float/to=float/variant={specialised,cudaMemcpy}
  } | tee "$results/aims.txt"
}

# Says what it does, and notes a failure in `failed`, so that one run tells as much as it can.
step() {
  printf '==> %3d s: %s\n' "$SECONDS" "$1"
  set +e
  (
    set -e
    "${@:2}"
  )
  # shellcheck disable=SC2181 # As a condition, the subshell would ignore `set -e`.
  [[ $? == 0 ]] || failed+=("$1")
}
