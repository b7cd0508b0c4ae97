// The library that --memory preloads. It stands before the program's allocator, whichever that is,
// and reports each request through the marks that protocol.hpp describes.
#include <dlfcn.h>
#include <pthread.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include "collector/protocol.hpp"
#include "collector/runtime/watcher/live_blocks.hpp"

template <int Number>
[[gnu::noinline, gnu::visibility("hidden")]] void tallygrind_mark() {
  // Callgrind sums locked instructions over calls, which says through whom each allocation came.
  static int locked = 0;
  if constexpr (Number == 0) __atomic_fetch_add(&locked, 1, __ATOMIC_SEQ_CST);
  __asm__ __volatile__("" : : "i"(Number));
}

// Callgrind is told to skip all that is in this namespace.
namespace tallygrind::watcher {
namespace {

using protocol::Figure;

constexpr auto marks = []<int... Numbers>(std::integer_sequence<int, Numbers...>) {
  return std::array{&tallygrind_mark<Numbers>...};
}(std::make_integer_sequence<int, 64 * static_cast<int>(Figure::unsignalled) + 1>());

LiveBlocks blocks;
bool is_signalled = false;
[[gnu::tls_model("initial-exec")]] thread_local bool is_paused = false;
[[gnu::tls_model("initial-exec")]] thread_local bool is_looking_up = false;
[[gnu::tls_model("initial-exec")]] thread_local std::size_t requests = 0;

void report(Figure figure, std::size_t number) {
  for (; number != 0; number &= number - 1) {
    marks[64 * static_cast<std::size_t>(figure) +
          static_cast<std::size_t>(__builtin_ctzl(number))]();
  }
}

/// All that we replace take up to three words, and give one at most.
using Function = void* (*)(std::size_t, std::size_t, std::size_t);

struct Next {
  const char* name;
  Function function = nullptr;
  bool is_known = false;

  /// Null for a C++ operator in a program that loads its C++ library later, for itself alone.
  Function find() {
    if (is_known) return function;
    const bool was_looking_up = std::exchange(is_looking_up, true);
    function = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
    if (function == nullptr) dlerror();
    is_looking_up = was_looking_up;
    is_known = true;
    return function;
  }
};

std::size_t word(const void* pointer) { return reinterpret_cast<std::size_t>(pointer); }

/// One allocator function may call another, as `new` does `malloc`. That is a single allocation.
template <typename Allocate>
void* watch(std::size_t size, Allocate allocate) {
  const std::size_t before = requests;
  void* const block = allocate();
  if (block == nullptr || requests++ != before || is_paused || is_looking_up) return block;
  report(Figure::allocations, 1);
  report(Figure::bytes, size);
  report(Figure::rise_of_peak, blocks.add(word(block), size));
  if (!is_signalled) report(Figure::unsignalled, 1);
  return block;
}

void* allocate(Next& next, std::size_t size, std::size_t a, std::size_t b = 0) {
  // Before glibc 2.34, dlsym itself asks for memory, and does without.
  if (is_looking_up && !next.is_known && std::strcmp(next.name, "calloc") == 0) return nullptr;
  return watch(size, [&] { return next.find()(a, b, 0); });
}

void* reallocate(Next& next, void* old, std::size_t size, std::size_t a, std::size_t b) {
  const std::size_t old_size = blocks.remove(word(old));
  void* const block = watch(size, [&] { return next.find()(word(old), a, b); });
  if (block == nullptr && size != 0 && old_size != 0) blocks.add(word(old), old_size);
  return block;
}

Next next_free{"free"};
Next next_memalign{"memalign"};

void release(Next& next, void* block, std::size_t a, std::size_t b) {
  blocks.remove(word(block));
  (next.find() != nullptr ? next : next_free).find()(word(block), a, b);
}

void* allocate_object(Next& next, std::size_t size, std::size_t alignment, std::size_t a,
                      std::size_t b) {
  if (next.find() == nullptr) return allocate(next_memalign, size, alignment, size);
  return watch(size, [&] { return next.function(size, a, b); });
}

[[gnu::constructor]] void start() {
  pthread_atfork(nullptr, nullptr, [] { blocks.start_in_child(); });
}

}  // namespace
}  // namespace tallygrind::watcher

using namespace tallygrind;
using namespace tallygrind::watcher;
using std::size_t;

// The names are the linker's, since the headers' declarations differ from one C library to another.
#define REPLACE(symbol, Result, parameters, ...)        \
  Result replaced_##symbol parameters __asm__(#symbol); \
  Result replaced_##symbol parameters {                 \
    static Next next{#symbol};                          \
    __VA_ARGS__;                                        \
  }

REPLACE(malloc, void*, (size_t size), return allocate(next, size, size))
REPLACE(valloc, void*, (size_t size), return allocate(next, size, size))
REPLACE(pvalloc, void*, (size_t size), return allocate(next, size, size))
REPLACE(calloc, void*, (size_t count, size_t size), return allocate(next, count* size, count, size))
REPLACE(memalign, void*, (size_t step, size_t size), return allocate(next, size, step, size))
REPLACE(aligned_alloc, void*, (size_t step, size_t size), return allocate(next, size, step, size))
REPLACE(realloc, void*, (void* old, size_t size), return reallocate(next, old, size, size, 0))
REPLACE(reallocarray, void*, (void* old, size_t count, size_t size),
        return reallocate(next, old, count* size, count, size))
REPLACE(free, void, (void* block), release(next, block, 0, 0))

REPLACE(posix_memalign, int, (void** block, size_t step, size_t size), {
  int error = 0;
  watch(size, [&] {
    error = static_cast<int>(word(next.find()(word(block), step, size)));
    return error == 0 ? *block : nullptr;
  });
  return error;
})

REPLACE(getenv, void*, (const char* name), {
  if (std::strcmp(name, protocol::region_signal) == 0) {
    blocks.start_region();
    is_signalled = true;
    is_paused = false;
  }
  if (std::strcmp(name, protocol::pause_signal) == 0) is_paused = true;
  if (std::strcmp(name, protocol::resume_signal) == 0) is_paused = false;
  return next.find()(word(name), 0, 0);
})

// jemalloc and tcmalloc have operators of their own, which do not call malloc.
#define REPLACE_NEW(form, alignment)                             \
  REPLACE(_Znwm##form, void*, (size_t size, size_t a, size_t b), \
          return allocate_object(next, size, alignment, a, b))   \
  REPLACE(_Znam##form, void*, (size_t size, size_t a, size_t b), \
          return allocate_object(next, size, alignment, a, b))
#define REPLACE_DELETE(form)                                                                 \
  REPLACE(_ZdlPv##form, void, (void* block, size_t a, size_t b), release(next, block, a, b)) \
  REPLACE(_ZdaPv##form, void, (void* block, size_t a, size_t b), release(next, block, a, b))

// NOLINTBEGIN(bugprone-reserved-identifier): they hold the operators' own names.
REPLACE_NEW(, alignof(std::max_align_t))
REPLACE_NEW(RKSt9nothrow_t, alignof(std::max_align_t))
REPLACE_NEW(St11align_val_t, a)
REPLACE_NEW(St11align_val_tRKSt9nothrow_t, a)
REPLACE_DELETE()
REPLACE_DELETE(m)
REPLACE_DELETE(RKSt9nothrow_t)
REPLACE_DELETE(St11align_val_t)
REPLACE_DELETE(mSt11align_val_t)
REPLACE_DELETE(St11align_val_tRKSt9nothrow_t)
// NOLINTEND(bugprone-reserved-identifier)
