#!/bin/bash
# Records the dumps beside this script, which the replaying engine reads. For N nops they are
# out.N.1 to out.N.4: the warm-up and the loop of the baseline, and then those of the statement.
set -euo pipefail
cd "$(dirname "$0")"
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

cat >"$folder/loops.c" <<'END'
#include <valgrind/callgrind.h>
#define LOOP(label, body)                        \
  CALLGRIND_DUMP_STATS_AT("tallygrind warm-up"); \
  CALLGRIND_TOGGLE_COLLECT;                      \
  for (int i = 0; i < 100; ++i) __asm__(body);   \
  CALLGRIND_TOGGLE_COLLECT;                      \
  CALLGRIND_DUMP_STATS_AT("tallygrind " label)
int main(void) {
  CALLGRIND_START_INSTRUMENTATION;
  LOOP("baseline", "");
  LOOP("statement", ".rept " NOPS "\nnop\n.endr");
}
END
for nops in 10 12; do
  (cd "$folder" && gcc -DNOPS="\"$nops\"" loops.c -o loops &&
    valgrind -q --tool=callgrind --instr-atstart=no --collect-atstart=no --dump-instr=yes \
      --callgrind-out-file="out.$nops" ./loops)
  for part in 1 2 3 4; do sed "s|$folder/||" "$folder/out.$nops.$part" >"out.$nops.$part"; done
done
