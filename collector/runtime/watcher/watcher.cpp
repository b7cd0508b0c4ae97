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

namespace tallygrind::watcher {
namespace {

using protocol::Figure;
/// All that we replace take up to three words, and give one at most.
using Word = std::size_t;

constexpr auto marks = []<int... Numbers>(std::integer_sequence<int, Numbers...>) {
  return std::array{&tallygrind_mark<Numbers>...};
}(std::make_integer_sequence<int, 64 * static_cast<int>(Figure::unsignalled) + 1>());

struct Thread {
  bool is_paused = false;
  /// One allocator function may call another, as `new` does `malloc`. That is one allocation.
  bool is_in_allocator = false;
  bool is_looking_up = false;
  /// By `Figure`, what is yet to be reported.
  std::array<Word, 4> figures{};
};

LiveBlocks blocks;
bool is_signalled = false;
[[gnu::tls_model("initial-exec")]] thread_local Thread thread;

/// The function that one of ours stands before.
class Next {
 public:
  constexpr explicit Next(const char* name) : name_(name) {}

  /// False for a C++ operator in a program that loads its C++ library later, for itself alone.
  bool exists() {
    if (is_known_) return function_ != nullptr;
    const Thread before = thread;
    thread.is_in_allocator = thread.is_looking_up = true;
    function_ = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name_));
    if (function_ == nullptr) dlerror();
    thread = before;
    is_known_ = true;
    return function_ != nullptr;
  }

  Word operator()(Word a, Word b = 0, Word c = 0) { return exists() ? function_(a, b, c) : 0; }

 private:
  using Function = Word (*)(Word, Word, Word);
  const char* name_;
  Function function_ = nullptr;
  bool is_known_ = false;
};

Next next_free{"free"};
Next next_memalign{"memalign"};

template <typename Allocate>
Word watch(Word size, Allocate allocate) {
  const bool is_nested = std::exchange(thread.is_in_allocator, true);
  const Word block = allocate();
  thread.is_in_allocator = is_nested;
  if (block != 0 && !is_nested && !thread.is_paused) {
    thread.figures = {1, size, blocks.add(block, size), is_signalled ? 0U : 1U};
  }
  return block;
}

[[gnu::noinline]] Word allocate(Next& next, Word size, Word a, Word b) {
  return watch(size, [&] { return next(a, b); });
}

[[gnu::noinline]] Word allocate_aligned(Next& next, Word place, Word alignment, Word size) {
  Word error = 0;
  watch(size, [&] {
    error = next(place, alignment, size);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it came as a pointer.
    return static_cast<int>(error) == 0 ? *reinterpret_cast<const Word*>(place) : 0;
  });
  return error;
}

[[gnu::noinline]] Word reallocate(Next& next, Word old, Word size, Word a, Word b) {
  const Word old_size = blocks.remove(old);
  const Word block = watch(size, [&] { return next(old, a, b); });
  if (block == 0 && size != 0 && old_size != 0) blocks.add(old, old_size);
  return block;
}

/// An exception would leave the thread marked as within the allocator. So the form that cannot
/// throw is tried first.
[[gnu::noinline]] Word allocate_object(Next& next, Next& quiet, Word size, Word alignment, Word a,
                                       Word b) {
  if (!next.exists()) return allocate(next_memalign, size, alignment, size);
  if (thread.is_in_allocator) return next(size, a, b);
  const Word block = watch(size, [&] { return quiet(size, a, b); });
  return block != 0 ? block : next(size, a, b);
}

void release(Next& next, Word block, Word a, Word b) {
  blocks.remove(block);
  (next.exists() ? next : next_free)(block, a, b);
}

[[gnu::always_inline]] inline void report() {
  for (std::size_t figure = 0; figure < thread.figures.size(); ++figure) {
    for (Word& bits = thread.figures[figure]; bits != 0; bits &= bits - 1) {
      marks[64 * figure + static_cast<std::size_t>(__builtin_ctzl(bits))]();
    }
  }
}

[[gnu::noinline]] Word hand_back(Word result) {
  __asm__ __volatile__("" : "+r"(result));
  return result;
}

[[gnu::constructor]] void start() {
  pthread_atfork(nullptr, nullptr, [] { blocks.start_in_child(); });
}

}  // namespace

// Callgrind is told to skip the functions named "w.N", and so books the marks that they call to the
// program's own line. Valgrind knows a function by the shortest of its names. A skipped function
// must end in a jump: Callgrind loses its place if one returns to a function that was entered
// before counting began.
#define ALLOCATOR(number, symbol, ...)                                                           \
  [[gnu::visibility("hidden")]] Word allocator_##number(Word, Word, Word) __asm__("w." #number); \
  Word allocator_##number([[maybe_unused]] Word a, [[maybe_unused]] Word b,                      \
                          [[maybe_unused]] Word c) {                                             \
    static Next next{#symbol};                                                                   \
    const Word result = __VA_ARGS__;                                                             \
    report();                                                                                    \
    return hand_back(result);                                                                    \
  }                                                                                              \
  [[gnu::alias("w." #number)]] Word exported_##number(Word, Word, Word) __asm__(#symbol);

#define RELEASER(symbol)                                    \
  void replaced##symbol(Word, Word, Word) __asm__(#symbol); \
  void replaced##symbol(Word block, Word a, Word b) {       \
    static Next next{#symbol};                              \
    release(next, block, a, b);                             \
  }

ALLOCATOR(1, malloc, allocate(next, a, a, 0))
ALLOCATOR(2, valloc, allocate(next, a, a, 0))
ALLOCATOR(3, pvalloc, allocate(next, a, a, 0))
// Before glibc 2.34, dlsym itself asks for memory, and does without.
ALLOCATOR(4, calloc, thread.is_looking_up ? 0 : allocate(next, a* b, a, b))
ALLOCATOR(5, memalign, allocate(next, b, a, b))
ALLOCATOR(6, aligned_alloc, allocate(next, b, a, b))
ALLOCATOR(7, posix_memalign, allocate_aligned(next, a, b, c))
ALLOCATOR(8, realloc, reallocate(next, a, b, b, 0))
ALLOCATOR(9, reallocarray, reallocate(next, a, b* c, b, c))
RELEASER(free)

// jemalloc and tcmalloc have operators of their own, which do not call malloc.
#define NEW(number, symbol, alignment)                                                   \
  static Next quiet##symbol{#symbol "RKSt9nothrow_t"};                                   \
  ALLOCATOR(1##number, symbol, allocate_object(next, quiet##symbol, a, alignment, b, c)) \
  ALLOCATOR(2##number, symbol##RKSt9nothrow_t, allocate_object(next, next, a, alignment, b, c))
#define DELETE(form) RELEASER(_ZdlPv##form) RELEASER(_ZdaPv##form)

NEW(1, _Znwm, alignof(std::max_align_t))
NEW(2, _Znam, alignof(std::max_align_t))
NEW(3, _ZnwmSt11align_val_t, b)
NEW(4, _ZnamSt11align_val_t, b)
DELETE()
DELETE(m)
DELETE(RKSt9nothrow_t)
DELETE(St11align_val_t)
DELETE(mSt11align_val_t)
DELETE(St11align_val_tRKSt9nothrow_t)

Word take_signal(const char* name) __asm__("getenv");
Word take_signal(const char* name) {
  static Next next{"getenv"};
  if (std::strcmp(name, protocol::region_signal) == 0) {
    blocks.start_region();
    is_signalled = true;
    thread.is_paused = false;
  }
  if (std::strcmp(name, protocol::pause_signal) == 0) thread.is_paused = true;
  if (std::strcmp(name, protocol::resume_signal) == 0) thread.is_paused = false;
  return next(reinterpret_cast<Word>(name));
}

}  // namespace tallygrind::watcher
