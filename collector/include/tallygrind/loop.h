#pragma once

/* The measuring loop, for C and C++. Not for direct use: snippets and suites expand it. */

#ifdef __cplusplus
extern "C" {
#endif
/* Starts a block and gives its size, or 0 when there are no more. Were these two able to throw,
   the calls would cost more after a setup that declares objects with destructors. */
__attribute__((nothrow)) unsigned long tallygrind_begin(void);
__attribute__((nothrow)) void tallygrind_end(void);
/* From now on a block starts and ends paused, and the calling thread is measured only from each
   resume to the next pause. */
__attribute__((nothrow)) void tallygrind_pause_between(void);
__attribute__((nothrow)) void tallygrind_resume(void);
__attribute__((nothrow)) void tallygrind_pause(void);
#ifdef __cplusplus
}
#endif

#ifdef __x86_64__
#define TALLYGRIND_ENTER_LOOP(counter, size) \
  __asm__ __volatile__("mov {%1, %0|%0, %1}\njmp 1f\n.p2align 6\n1:" : "=r"(counter) : "a"(size))
#else
#define TALLYGRIND_ENTER_LOOP(counter, size)                 \
  register unsigned long tallygrind_x0 __asm__("x0") = size; \
  __asm__ __volatile__("mov %0, %1\nb 1f\n.p2align 6\n1:" : "=r"(counter) : "r"(tallygrind_x0))
#endif

/* The loop must cost the same around any statement as around none:
   - the block size is copied to the counter by hand. The compiler's own copy would be one
     instruction or none, depending on the register that the statement leaves free;
   - it starts aligned, so the compiler adds no padding there, which would be run and counted;
   - the compiler cannot see through its counter, and so cannot merge its iterations;
   - `break` in the statement ends one iteration, not the loop. That takes a `switch`: for a
     `do {} while (0)`, clang -O0 emits a jump or not, depending on the setup. */
/* clang-format off */
#define TALLYGRIND_LOOP_BEGIN                                                 \
  for (;;) {                                                                  \
    const unsigned long tallygrind_size = tallygrind_begin();                 \
    unsigned long tallygrind_left;                                            \
    if (__builtin_expect(tallygrind_size == 0, 0)) break;                     \
    TALLYGRIND_ENTER_LOOP(tallygrind_left, tallygrind_size);                  \
    do {                                                                      \
      __asm__ __volatile__("" : "+r"(tallygrind_left) : : "memory");          \
      switch (0) default: {
#define TALLYGRIND_LOOP_END                                                   \
      }                                                                       \
    } while (--tallygrind_left != 0);                                         \
    tallygrind_end();                                                         \
  }
/* clang-format on */
