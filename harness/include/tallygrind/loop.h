#pragma once

/* The measuring loop, for C and C++. Not for direct use: snippets and suites expand it. */

#ifdef __cplusplus
extern "C" {
#endif
/* Starts a block and gives its size, or 0 when there are no more. Were these two able to throw,
   the calls would cost more after a setup that declares objects with destructors. */
__attribute__((nothrow)) unsigned long tallygrind_begin(void);
__attribute__((nothrow)) void tallygrind_end(void);
/* Within a block, around what the calling thread should not have measured. */
__attribute__((nothrow)) void tallygrind_pause(void);
__attribute__((nothrow)) void tallygrind_resume(void);
#ifdef __cplusplus
}
#endif

#ifdef __clang__
#define TALLYGRIND_NO_UNROLL _Pragma("nounroll")
#else
#define TALLYGRIND_NO_UNROLL _Pragma("GCC unroll 1")
#endif

#ifdef __x86_64__
#define TALLYGRIND_JUMP_TO_ALIGNED "jmp 1f\n.p2align 6\n1:"
#define TALLYGRIND_COUNTER register unsigned long tallygrind_left __asm__("r15")
#else
#define TALLYGRIND_JUMP_TO_ALIGNED ""
#define TALLYGRIND_COUNTER unsigned long tallygrind_left
#endif

/* The loop must cost the same around any statement as around none:
   - it starts aligned, so the compiler adds no padding there, which would be run and counted;
   - its counter has one register, one that calls preserve, whether or not the statement calls;
   - the compiler may neither unroll it nor see through its counter, nor merge its iterations;
   - `break` in the statement ends one iteration, not the loop. That takes a `switch`: for a
     `do {} while (0)`, clang -O0 emits a jump or not, depending on the setup. */
/* clang-format off */
#define TALLYGRIND_LOOP_BEGIN                                                 \
  for (;;) {                                                                  \
    TALLYGRIND_COUNTER = tallygrind_begin();                                  \
    if (__builtin_expect(tallygrind_left == 0, 0)) break;                     \
    __asm__ __volatile__(TALLYGRIND_JUMP_TO_ALIGNED : "+r"(tallygrind_left)); \
    TALLYGRIND_NO_UNROLL do {                                                 \
      __asm__ __volatile__("" : "+r"(tallygrind_left) : : "memory");          \
      switch (0) default: {
#define TALLYGRIND_LOOP_END                                                   \
      }                                                                       \
    } while (--tallygrind_left != 0);                                         \
    tallygrind_end();                                                         \
  }
/* clang-format on */
