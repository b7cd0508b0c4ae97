/* Each way calls `marked` a known number of times, on a path that a profiler can lose. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define KEPT __attribute__((noipa))
enum { stack_bytes = 1 << 16, thread_count = 500 };

KEPT void marked(void) { __asm__ volatile(".rept 10\nnop\n.endr"); }

KEPT static void descend(int depth) {
  if (depth != 0) descend(depth - 1);
  marked();
  __asm__ volatile("");
}
static void* descend_far(void* unused) {
  descend(1000000);
  return unused;
}

static pthread_barrier_t barrier;
static void* meet(void* unused) {
  pthread_barrier_wait(&barrier);
  marked();
  return unused;
}

static void in_threads(int count, size_t bytes, void* (*work)(void*)) {
  pthread_t threads[thread_count];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_barrier_init(&barrier, NULL, (unsigned)count);
  for (int i = 0; i < count; ++i) pthread_create(&threads[i], &attributes, work, NULL);
  for (int i = 0; i < count; ++i) pthread_join(threads[i], NULL);
}

static void reload(void) {
  for (int i = 0; i < 30; ++i) {
    void* plugin = dlopen("./plugin.so", RTLD_NOW);
    ((void (*)(void))dlsym(plugin, "plugged"))();
    dlclose(plugin);
    marked();
  }
}

static void generate(void) {
  char* code =
      mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#ifdef __x86_64__
  const char nop[] = {'\x90'}, ret[] = {'\xc3'};
#else
  const char nop[] = {'\x1f', '\x20', '\x03', '\xd5'}, ret[] = {'\xc0', '\x03', '\x5f', '\xd6'};
#endif
  for (size_t i = 0; i < 30; ++i) {
    memcpy(code + i * sizeof nop, nop, sizeof nop);
    memcpy(code + (i + 1) * sizeof nop, ret, sizeof ret);
    __builtin___clear_cache(code, code + 4096);
    ((void (*)(void))code)();
    marked();
  }
}

static sigjmp_buf landing;
static volatile int jumps_out;
static void handle(int number) {
  marked();
  if (jumps_out) siglongjmp(landing, number);
}

/* The handler's stack lies below the main one, and then above it. */
static void take_signals(void) {
  char above[stack_bytes];
  const struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK};
  sigaction(SIGUSR1, &action, NULL);
  for (volatile int i = 0; i < 60; ++i) {
    const stack_t stack = {.ss_sp = i < 30 ? malloc(stack_bytes) : above, .ss_size = stack_bytes};
    sigaltstack(&stack, NULL);
    jumps_out = i % 2;
    if (sigsetjmp(landing, 1) == 0) raise(SIGUSR1);
    marked();
  }
}

KEPT static void jump_from(int depth) {
  if (depth != 0) jump_from(depth - 1);
  marked();
  if (jumps_out) siglongjmp(landing, 1);
}

static void jump(void) {
  jumps_out = 1;
  for (volatile int i = 0; i < 30; ++i) {
    if (sigsetjmp(landing, 0) == 0) jump_from(i);
    marked();
  }
}

static ucontext_t contexts[3];
static void take_turns(int own) {
  for (;;) {
    marked();
    swapcontext(&contexts[own], &contexts[2]);
  }
}

static void switch_stacks(void) {
  char above[stack_bytes];
  for (int i = 0; i < 2; ++i) {
    getcontext(&contexts[i]);
    contexts[i].uc_stack =
        (stack_t){.ss_sp = i == 0 ? malloc(stack_bytes) : above, .ss_size = stack_bytes};
    makecontext(&contexts[i], (void (*)(void))take_turns, 1, i);
  }
  for (volatile int i = 0; i < 45; ++i) {
    swapcontext(&contexts[2], &contexts[i % 2]);
    marked();
  }
}

/* Each ends in a jump to the other. */
static void pong(int left);
KEPT static void ping(int left) {
  marked();
  pong(left - 1);
}
KEPT static void pong(int left) {
  if (left != 0) ping(left);
}

int main(int argc, char** argv) {
  const char* way = argc == 2 ? argv[1] : "";
  if (strcmp(way, "deep") == 0) in_threads(1, 64 << 20, descend_far);
  if (strcmp(way, "threads") == 0) in_threads(thread_count, 4 * stack_bytes, meet);
  if (strcmp(way, "reload") == 0) reload();
  if (strcmp(way, "generated") == 0) generate();
  if (strcmp(way, "signals") == 0) take_signals();
  if (strcmp(way, "longjmp") == 0) jump();
  if (strcmp(way, "coroutines") == 0) switch_stacks();
  if (strcmp(way, "circle") == 0) ping(3000000);
}
