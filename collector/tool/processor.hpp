#pragma once

#include <array>
#include <cstddef>

#include "collector/tool/core.hpp"

namespace tallygrind::tool {

using Registers = VexGuestArchState;
using Arguments = std::array<Addr, 3>;

#ifdef VGA_amd64

inline constexpr bool is_arm64 = false;
inline constexpr int stack_pointer_offset = offsetof(Registers, guest_RSP);
/// By how much a return leaves the stack pointer higher than the call did.
inline constexpr Addr return_address_bytes = 8;

inline Addr stack_pointer(const Registers& registers) { return registers.guest_RSP; }
inline Addr returned_value(const Registers& registers) { return registers.guest_RAX; }
inline Arguments arguments_in(const Registers& registers) {
  return {registers.guest_RDI, registers.guest_RSI, registers.guest_RDX};
}
/// The argument by which a helper gets the thread's registers, and how it finds them.
inline IRExpr* registers_argument() { return IRExpr_GSPTR(); }
inline Registers* registers_from(Registers* argument) { return argument; }
inline bool is_call(IRJumpKind kind, Addr /*instruction*/) {
  return kind == Ijk_Call || kind == Ijk_NoRedir;
}

#else

inline constexpr bool is_arm64 = true;
inline constexpr int stack_pointer_offset = offsetof(Registers, guest_XSP);
inline constexpr Addr return_address_bytes = 0;

inline Addr stack_pointer(const Registers& registers) { return registers.guest_XSP; }
inline Addr returned_value(const Registers& registers) { return registers.guest_X0; }
inline Arguments arguments_in(const Registers& registers) {
  return {registers.guest_X0, registers.guest_X1, registers.guest_X2};
}
/// Valgrind cannot pass them to a helper here. But it keeps them in x21, which our code leaves
/// alone.
inline IRExpr* registers_argument() { return mkIRExpr_HWord(0); }
inline Registers* registers_from(Registers* /*argument*/) {
  Registers* registers = nullptr;
  asm("mov %0, x21" : "=r"(registers));
  return registers;
}
/// Valgrind takes a plain B for a call too.
inline bool is_call(IRJumpKind kind, Addr instruction) {
  constexpr UInt plain_branch = 0b000101;
  return kind == Ijk_NoRedir ||
         (kind == Ijk_Call && *reinterpret_cast<const UInt*>(instruction) >> 26U != plain_branch);
}

#endif

}  // namespace tallygrind::tool
