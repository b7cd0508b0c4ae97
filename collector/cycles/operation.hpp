#pragma once

#include <array>
#include <cstdint>

/// The model of cycles. It runs inside our Valgrind tool, and so calls no library.
namespace tallygrind::cycles {

/// Whatever its width. The stack pointer is `no_register` where the core follows it at no cost.
using Register = std::uint8_t;
/// Always ready.
inline constexpr Register no_register = 0;
/// Takes the results that go nowhere.
inline constexpr Register spare_register = 1;
inline constexpr Register flags_register = 2;
/// The whole stack of the x87.
inline constexpr Register x87_register = 3;
constexpr Register general_register(unsigned number) { return static_cast<Register>(4 + number); }
constexpr Register vector_register(unsigned number) { return static_cast<Register>(36 + number); }
inline constexpr unsigned register_count = 68;

enum class Kind : std::uint8_t {
  /// It needs no unit: a copy, a plain load or store, or the clearing of a register.
  move,
  simple,
  /// Also a choice by the flags.
  shift,
  /// An address with a scaled index, or a count of bits.
  two_step,
  multiply,
  long_multiply,
  divide_32,
  divide_64,
  vector,
  shuffle,
  /// Also between a vector register and a general one.
  across_lanes,
  float_add,
  float_multiply,
  convert,
  divide_float,
  divide_double,
  root_float,
  root_double,
  transcendental,
  /// A gather, or a search in a string.
  microcoded,
  branch,
  jump,
  call,
  ret,
  /// With the prefix `rep`, which Valgrind runs once for each element.
  repeated_copy,
  repeated_search,
  locked,
  serialising,
  system_call,
  /// Outside Valgrind, it does not enter the kernel.
  clock_reading
};

/// What the model needs to know of a machine instruction, besides the memory that it reaches.
struct Operation {
  Kind kind = Kind::simple;
  std::array<Register, 3> sources{};
  std::array<Register, 2> results{spare_register, spare_register};
  std::array<Register, 2> address{};
  /// The first register of the address moves on, and that does not wait for the data.
  bool advances = false;
  /// Its address starts from a register, and not from a constant or the instruction's own.
  bool has_base = false;
  bool uses_vectors = false;
  /// Of 256 bits.
  bool is_wide = false;
  /// A jump or call whose target is not part of it.
  bool is_indirect = false;

  bool branches() const { return kind >= Kind::branch && kind <= Kind::ret; }
  /// Those for which there is no room are left out.
  void read(Register source) { add(sources, no_register, source); }
  void write(Register result) {
    if (result != no_register) add(results, spare_register, result);
  }

 private:
  static void add(auto& registers, Register unused, Register added) {
    for (Register& place : registers) {
      if (place != unused) continue;
      place = added;
      return;
    }
  }
};

/// Each takes the bytes of an instruction that Valgrind can run.
Operation decode_x86_64(const std::uint8_t* bytes);
Operation decode_arm64(const std::uint8_t* bytes);

}  // namespace tallygrind::cycles
