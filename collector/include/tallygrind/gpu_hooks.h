#pragma once

/* Between the runtime, which knows no CUDA, and gpu_timer.cuh. Not for direct use. */

extern "C" {

struct TallygrindGpuSample {
  double event_ns;
  /* The hold ran out before it was released: the statement waited for the GPU. */
  bool hold_expired;
  /* The clock of the multiprocessors during the sample, and as rated; 0 if it is not known. */
  float clock_mhz;
  float rated_mhz;
};

struct TallygrindGpuHooks {
  /* At the start and the end of each loop: waits for the GPU, and fails on any error so far. */
  void (*settle)(const char* subject);
  /* A timed block is `prepare`, the wall clock's start, `start`, the statements, `stop`, the wall
     clock's stop, and `read`. */
  void (*prepare)(bool flushes_cache, bool holds_stream);
  void (*start)();
  void (*stop)();
  TallygrindGpuSample (*read)();
};

void tallygrind_use_gpu(const TallygrindGpuHooks* hooks);
bool tallygrind_is_timing();
/* Adds to the result's context. */
void tallygrind_describe(const char* key, const char* value);
void tallygrind_warn(const char* message);
__attribute__((noreturn)) void tallygrind_fail(const char* message);
}
