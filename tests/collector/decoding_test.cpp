#include <fmt/format.h>

#include <bit>

#include "collector/cycles/operation.hpp"
#include "tests/support/catch.hpp"

namespace tallygrind::cycles {
namespace {

/// Such as "r0 f [r3] > v1": its sources, its address and its results.
std::string operands_of(const Operation& operation) {
  const auto names = [](const auto& registers) {
    std::string text;
    for (const Register one : registers) {
      if (one == flags_register) text += " f";
      if (one >= vector_register(0)) {
        text += fmt::format(" v{}", one - vector_register(0));
      } else if (one >= general_register(0)) {
        text += fmt::format(" r{}", one - general_register(0));
      }
    }
    return text;
  };
  const std::string address = names(operation.address);
  return (names(operation.sources) + (address.empty() ? "" : " [" + address.substr(1) + "]") +
          (operation.advances ? "!" : "") + " >" + names(operation.results))
      .substr(1);
}

template <typename Code>
struct Sample {
  const char* assembly;
  Code code;
  Kind kind;
  const char* operands;
};

TEST_CASE("the model reads x86-64") {
  using enum Kind;
  for (const auto& [assembly, bytes, kind, operands] :
       std::vector<Sample<std::vector<std::uint8_t>>>{
           {"add r8, rcx", {0x49, 0x01, 0xC8}, simple, "r1 r8 > r8 f"},
           {"xor eax, eax", {0x31, 0xC0}, move, "> r0 f"},
           {"adc rax, [rsi]", {0x48, 0x13, 0x06}, shift, "r0 f [r6] > r0 f"},
           {"cmp dword [rdi+4], 7", {0x83, 0x7F, 0x04, 0x07}, simple, "[r7] > f"},
           {"mov ah, bl", {0x88, 0xDC}, simple, "r3 r0 > r0"},
           {"movzx eax, byte [r9+r12]", {0x43, 0x0F, 0xB6, 0x04, 0x21}, move, "[r9 r12] > r0"},
           {"mov rax, [rip+0]", {0x48, 0x8B, 0x05, 0, 0, 0, 0}, move, "> r0"},
           {"lea rax, [rbx+rcx*4]", {0x48, 0x8D, 0x04, 0x8B}, two_step, "r3 r1 [r3 r1] > r0"},
           {"div rcx", {0x48, 0xF7, 0xF1}, divide_64, "r0 r2 r1 > r0 r2"},
           {"div ecx", {0xF7, 0xF1}, divide_32, "r0 r2 r1 > r0 r2"},
           {"cmovl edx, esi", {0x0F, 0x4C, 0xD6}, shift, "r2 r6 f > r2"},
           {"bt eax, 3", {0x0F, 0xBA, 0xE0, 0x03}, shift, "r0 > f"},
           {"pop r12", {0x41, 0x5C}, move, "> r12"},
           {"notrack jmp rax", {0x3E, 0xFF, 0xE0}, jump, "r0 >"},
           {"endbr64", {0xF3, 0x0F, 0x1E, 0xFA}, move, ">"},
           {"xchg [rdi], eax", {0x87, 0x07}, locked, "r0 [r7] > r0"},
           {"rep movsb", {0xF3, 0xA4}, repeated_copy, ">"},
           {"movsd xmm1, [rax]", {0xF2, 0x0F, 0x10, 0x08}, move, "[r0] > v1"},
           {"divss xmm0, xmm9", {0xF3, 0x41, 0x0F, 0x5E, 0xC1}, divide_float, "v0 v9 > v0"},
           {"cvttsd2si eax, xmm2", {0xF2, 0x0F, 0x2C, 0xC2}, convert, "v2 > r0"},
           {"vdivpd ymm0, ymm1, ymm2", {0xC5, 0xF5, 0x5E, 0xC2}, divide_double, "v1 v2 > v0"},
           {"vpxor xmm0, xmm1, xmm1", {0xC5, 0xF1, 0xEF, 0xC1}, move, "> v0"},
           {"vfmadd231pd ymm0, ymm1, ymm10",
            {0xC4, 0xC2, 0xF5, 0xB8, 0xC2},
            float_multiply,
            "v0 v1 v10 > v0"},
           {"vpsrld ymm3, ymm2, 1", {0xC5, 0xE5, 0x72, 0xD2, 0x01}, shuffle, "v2 > v3"},
           {"shlx eax, ebx, ecx", {0xC4, 0xE2, 0x71, 0xF7, 0xC3}, shift, "r1 r3 > r0"}}) {
    CAPTURE(assembly);
    const Operation operation = decode_x86_64(bytes.data());
    CHECK(operation.kind == kind);
    CHECK(operands_of(operation) == operands);
  }
}

TEST_CASE("the model reads ARM64") {
  using enum Kind;
  for (const auto& [assembly, word, kind, operands] : std::vector<Sample<std::uint32_t>>{
           {"add x0, x1, x2", 0x8B020020, simple, "r1 r2 > r0"},
           {"subs w3, w3, #1", 0x71000463, simple, "r3 > r3 f"},
           {"mov x5, x6", 0xAA0603E5, move, "r6 > r5"},
           {"movk x1, #1, lsl #16", 0xF2A00021, simple, "r1 > r1"},
           {"csel x0, x1, x2, lt", 0x9A82B020, shift, "r1 r2 f > r0"},
           {"madd x0, x1, x2, x3", 0x9B020C20, multiply, "r1 r2 r3 > r0"},
           {"udiv x0, x1, x2", 0x9AC20820, divide_64, "r1 r2 > r0"},
           {"ldr x0, [x1, #8]", 0xF9400420, move, "[r1] > r0"},
           {"ldrb w0, [x1], #1", 0x38401420, move, "[r1]! > r0"},
           {"ldrsw x0, [x1, x2]", 0xB8A26820, move, "[r1 r2] > r0"},
           {"str d3, [x1, x2]", 0xFC226823, move, "v3 [r1 r2] >"},
           {"ldr q3, [x1]", 0x3DC00023, move, "[r1] > v3"},
           {"str q3, [x1]", 0x3D800023, move, "v3 [r1] >"},
           {"ldp x29, x30, [sp], #16", 0xA8C17BFD, move, "> r29 r30"},
           {"stp q0, q1, [x2]", 0xAD000440, move, "v0 v1 [r2] >"},
           {"stlxr w1, w2, [x0]", 0x8801FC02, locked, "r2 [r0] > r1"},
           {"ldadd w1, w2, [x0]", 0xB8210002, locked, "r1 [r0] > r2"},
           {"b .", 0x14000000, jump, ">"},
           {"bl .", 0x94000000, call, "> r30"},
           {"blr x3", 0xD63F0060, call, "r3 > r30"},
           {"ret", 0xD65F03C0, ret, "r30 >"},
           {"cbz w4, .", 0x34000004, branch, "r4 >"},
           {"b.ne .", 0x54000001, branch, "f >"},
           {"svc #0", 0xD4000001, system_call, ">"},
           {"dmb ish", 0xD5033BBF, serialising, ">"},
           {"fdiv s0, s1, s2", 0x1E221820, divide_float, "v1 v2 > v0"},
           {"fsqrt d0, d1", 0x1E61C020, root_double, "v1 > v0"},
           {"fadd d0, d1, d2", 0x1E622820, float_add, "v1 v2 > v0"},
           {"fmul d0, d1, d2", 0x1E620820, float_multiply, "v1 v2 > v0"},
           {"fcmp d0, d1", 0x1E612000, float_add, "v0 v1 > f"},
           {"scvtf d0, x1", 0x9E620020, convert, "r1 > v0"},
           {"fcvtzs x0, d1", 0x9E780020, convert, "v1 > r0"},
           {"fmla v0.4s, v1.4s, v2.4s", 0x4E22CC20, float_multiply, "v1 v2 v0 > v0"},
           {"add v0.4s, v1.4s, v2.4s", 0x4EA28420, vector, "v1 v2 > v0"},
           {"dup v0.16b, w1", 0x4E010C20, across_lanes, "r1 > v0"}}) {
    CAPTURE(assembly);
    const Operation operation =
        decode_arm64(std::bit_cast<std::array<std::uint8_t, 4>>(word).data());
    CHECK(operation.kind == kind);
    CHECK(operands_of(operation) == operands);
  }
}

}  // namespace
}  // namespace tallygrind::cycles
