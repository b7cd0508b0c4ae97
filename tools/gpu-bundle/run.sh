#!/usr/bin/env bash
# run.sh [FOLDER]: checks every kernel and the timer on this machine's GPU, and saves the three
# studies in FOLDER (default: results). DEVICE=cpu rehearses the same steps without a GPU.
set -uo pipefail

mkdir -p "${1:-results}" || exit
results=$(cd "${1:-results}" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")" || exit
device=${DEVICE:-cuda}
elements=10485760
[[ $device == cuda ]] || elements=4096 # A CPU would take ten minutes over the large copies.
PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

command -v nvcc >/dev/null || { echo "nvcc was not found. Put it on PATH, or set CUDA_HOME." && exit 1; }
failed=()
# shellcheck source=tools/gpu-bundle/steps.sh
source ./steps.sh
rm -f "$results/overhead.txt"

step "building" build 2> >(grep -v "Cannot find valid GPU" >&2)
step "checking every kernel against its reference" built/verify "$device"

# Unless the driver is in persistence mode, each of the 270 processes would start the card anew.
echo '#include <unistd.h>
  int main() { int count; cudaGetDeviceCount(&count); pause(); }' >built/wait.cu
if compile built/wait.cu -o built/wait 2>/dev/null; then
  built/wait &
  # shellcheck disable=SC2064 # The id is the one of now.
  trap "kill $!" EXIT
fi

step "checking the timer with a cold cache" check_timer cold
step "checking the timer with a hot cache" check_timer hot
step "checking that launch latency is left out" check_hold
step "counting the host code of a launch" count_host_code
step "timing PyTorch through the Python package" time_with_torch
step "timing the sum" study sum --filter "*/device=$device/*" --samples 100 --pivot n,variant
step "timing the simple gather" study gather_simple --filter "*/device=$device" --samples 100
step "timing the gather" study gather --filter "*/device=$device" --samples 100
step "timing the copy" study copy --filter "*/device=$device/n=$elements/*" --filter "copy_1GiB" --samples 100 \
  --pivot from,to --min
step "setting the studies beside their aims" report_aims
echo "The results are in $results."
((${#failed[@]} == 0)) || { printf 'FAILED: %s\n' "${failed[@]}" && exit 1; }
