#pragma once

#include <cstddef>
#include <cstring>
#include <optional>

/// What the preloaded library needs to take over a harness that knows nothing of us.
namespace tallygrind::runtime {

/// A function or variable of the program or of one of its libraries.
struct Symbol {
  void* address = nullptr;
  std::size_t size = 0;

  explicit operator bool() const { return address != nullptr; }
  template <typename Function>
  Function* as() const {
    return reinterpret_cast<Function*>(address);
  }
};

/// A file of the job with records "key value", each ending in NUL. It is mapped, not read, so that
/// its size does not move the program's heap.
class Directions {
 public:
  Directions() = default;
  explicit Directions(const char* file_name);

  /// The first value of `key`, or null.
  const char* text(const char* key) const { return next(begin_, key); }
  /// 0 if there is none.
  long number(const char* key) const;
  /// The value of such a key is "ADDRESS SIZE LIBRARY", with no library for the program itself.
  Symbol symbol(const char* key) const { return locate(text(key)); }
  template <typename Action>
  void for_each_symbol(const char* key, Action action) const {
    for (const char* at = text(key); at != nullptr; at = next(at + std::strlen(at) + 1, key)) {
      if (const Symbol found = locate(at)) action(found);
    }
  }
  bool has_symbol_at(const char* key, const void* address) const {
    bool has = false;
    for_each_symbol(key, [&](Symbol symbol) { has = has || symbol.address == address; });
    return has;
  }

 private:
  const char* next(const char* record, const char* key) const;
  static Symbol locate(const char* value);

  const char* begin_ = nullptr;
  const char* end_ = nullptr;
};

/// What is the same for all the cases of a loaded program.
const Directions& hooks();

/// Call it when the program has done all that its cases share. If the plan is to serve, it returns
/// only in each forked child. Gives what the workload says about the case to measure.
Directions await_choice();
/// The same for a program that moves on through its cases. Gives nothing as long as `can_start`
/// says of the next choice that it lies further ahead.
std::optional<Directions> await_choice(bool (*can_start)(const Directions& choice));

}  // namespace tallygrind::runtime
