#pragma once

#include <array>

#include "collector/runtime/hooking/directions.hpp"

/// Valgrind can redirect functions itself, but cases are listed and timed without it. These work
/// either way, and whether the harness is a shared library or linked in.
namespace tallygrind::runtime {

/// Sends every call of a function to another, by a jump at its start.
class Detour {
 public:
  void install(Symbol function, void* replacement);

  /// Calls the function as it was. No other thread may call it meanwhile.
  template <typename Result, typename... Arguments>
  Result call_original(Arguments... arguments) {
    const Lifted lifted(*this);
    return function_.as<Result(Arguments...)>()(arguments...);
  }

  /// Takes the jump away, or puts it back.
  void toggle();

 private:
  class Lifted {
   public:
    explicit Lifted(Detour& detour) : detour_(detour) { detour_.toggle(); }
    Lifted(const Lifted&) = delete;
    Lifted& operator=(const Lifted&) = delete;
    ~Lifted() { detour_.toggle(); }

   private:
    Detour& detour_;
  };

  Symbol function_;
  std::array<unsigned char, 16> other_code_{};
};

/// The place of `function` in a virtual table, counted from where objects point to; or -1.
int slot_of(Symbol table, Symbol function);
/// Where the objects of a class point to.
void** slots_of(Symbol table);
/// Gives what was there.
void* replace_slot(void** slots, int slot, void* replacement);

}  // namespace tallygrind::runtime
