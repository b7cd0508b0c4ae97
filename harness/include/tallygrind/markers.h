#pragma once

/* For `tallygrind exec`: count only what all threads do between TALLYGRIND_START() and
   TALLYGRIND_STOP(). Regions add up and do not nest. With TALLYGRIND_START_NAMED(name), each name
   is a benchmark of its own. In any other run the markers do nothing. C and C++; there is nothing
   to link. */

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
#define TALLYGRIND_CAST(type, value) static_cast<type>(value)
#else
#define TALLYGRIND_CAST(type, value) (value)
#endif

#define TALLYGRIND_START()                     \
  do {                                         \
    if (getenv(TALLYGRIND_REGIONS_VARIABLE)) { \
      tallygrind_in_region = 1;                \
      CALLGRIND_START_INSTRUMENTATION;         \
    }                                          \
  } while (0)

/* Callgrind writes a dump's label as it is, so the name goes there in hexadecimal. */
static __inline__ __attribute__((unused)) void tallygrind_name_region(const char* name) {
  /* NOLINTBEGIN(modernize-*,*-avoid-c-arrays): this is C too. */
  const char start[] = "tallygrind region ";
  char* const label =
      TALLYGRIND_CAST(char*, __builtin_alloca(sizeof start + 2 * __builtin_strlen(name)));
  char* next = label + sizeof start - 1;
  /* NOLINTEND(modernize-*,*-avoid-c-arrays) */
  __builtin_memcpy(label, start, sizeof start - 1);
  for (; *name != '\0'; ++name) {
    *next++ = "0123456789abcdef"[(*name & 0xf0) >> 4];
    *next++ = "0123456789abcdef"[*name & 0xf];
  }
  *next = '\0';
  CALLGRIND_DUMP_STATS_AT(label);
}

/* `name` is a C string. Working it out is not counted. */
#define TALLYGRIND_START_NAMED(name)           \
  do {                                         \
    if (getenv(TALLYGRIND_REGIONS_VARIABLE)) { \
      tallygrind_name_region(name);            \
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
