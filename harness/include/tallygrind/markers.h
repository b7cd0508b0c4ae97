#pragma once

/* For `tallygrind exec`: count only what all threads do between TALLYGRIND_START() and
   TALLYGRIND_STOP(). Regions add up and do not nest. In any other run the markers do nothing.
   C and C++; there is nothing to link. */

#include <stdlib.h>
#include <valgrind/callgrind.h>

/* tallygrind looks for this name in the program, and sets it when regions are wanted. */
#define TALLYGRIND_REGIONS_VARIABLE "TALLYGRIND_COUNT_REGIONS"

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak)) int tallygrind_in_region; /* NOLINT(misc-definitions-in-headers) */
#ifdef __cplusplus
}
#endif

#define TALLYGRIND_START()                     \
  do {                                         \
    if (getenv(TALLYGRIND_REGIONS_VARIABLE)) { \
      tallygrind_in_region = 1;                \
      CALLGRIND_START_INSTRUMENTATION;         \
    }                                          \
  } while (0)

/* The dump keeps the region from being inherited by a later fork, or lost in a later exec. */
#define TALLYGRIND_STOP()             \
  do {                                \
    if (tallygrind_in_region) {       \
      CALLGRIND_STOP_INSTRUMENTATION; \
      CALLGRIND_DUMP_STATS;           \
    }                                 \
  } while (0)
