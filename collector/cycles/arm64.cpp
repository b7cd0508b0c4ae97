#include <algorithm>

#include "collector/cycles/operation.hpp"

namespace tallygrind::cycles {
namespace arm {
namespace {

/// Each letter of `roles` is an operand that it reads, or as a capital writes:
///   d, n, a, m  the registers at bits 0, 5, 10 and 16;  l  the link register;  f  the flags
/// or else says how to read them:
///   x  those after it are vectors;  y  those after it are general;  ?  they are as bit 26 says
///   @  n is an address;  i  m is its index;  +  n moves on;  *  it is indirect
struct Form {
  std::uint32_t mask;
  std::uint32_t bits;
  Kind kind;
  const char* roles;
};

using enum Kind;

/// The first that matches counts.
// clang-format off
constexpr auto forms = std::to_array<Form>({
    // Branches and the system.
    {0xFC000000, 0x14000000, jump, ""},             {0xFC000000, 0x94000000, call, "L"},
    {0xFF000000, 0x54000000, branch, "f"},          {0x7C000000, 0x34000000, branch, "d"},
    {0xFE600000, 0xD6000000, jump, "n*"},           {0xFE600000, 0xD6200000, call, "nL*"},
    {0xFE600000, 0xD6400000, ret, "n"},             {0xFFE00000, 0xD4000000, system_call, ""},
    {0xFFFFF000, 0xD5033000, serialising, ""},      {0xFFF00000, 0xD5300000, simple, "D"},
    {0x1C000000, 0x14000000, move, ""},
    // With a constant.
    {0x1F000000, 0x10000000, simple, "D"},          {0x3F800000, 0x31000000, simple, "nDF"},
    {0x7F800000, 0x72000000, simple, "nDF"},        {0x7F800000, 0x72800000, simple, "dD"},
    {0x1F800000, 0x12800000, simple, "D"},          {0x7F800000, 0x33000000, shift, "ndD"},
    {0x1F800000, 0x13800000, shift, "nmD"},         {0x1C000000, 0x10000000, simple, "nD"},
    // Loads and stores: exclusive or ordered, of vectors' lanes, literal, of pairs, and single.
    {0x3FA00000, 0x08A00000, locked, "@dmM"},       {0x3FC00000, 0x08000000, locked, "@dM"},
    {0x3F400000, 0x08400000, move, "@D"},           {0x3F000000, 0x08000000, move, "@d"},
    {0xBEC00000, 0x0CC00000, shuffle, "@+xD"},      {0xBEC00000, 0x0C400000, shuffle, "@xD"},
    {0xBEC00000, 0x0C800000, move, "@+xd"},         {0xBEC00000, 0x0C000000, move, "@xd"},
    {0x3B000000, 0x18000000, move, "?D"},           {0x3AC00000, 0x28C00000, move, "@+?DA"},
    {0x3AC00000, 0x28400000, move, "@?DA"},         {0x3AC00000, 0x28800000, move, "@+?da"},
    {0x3AC00000, 0x28000000, move, "@?da"},         {0x3F200C00, 0x38200000, locked, "@mD"},
    {0xFEC00000, 0xF8800000, move, ""},             {0x3FE00400, 0x38800400, move, "@+D"},
    {0x3FE00C00, 0x38A00800, move, "@iD"},          {0x3E800000, 0x38800000, move, "@D"},
    {0x3B600400, 0x38400400, move, "@+?D"},         {0x3B600400, 0x38000400, move, "@+?d"},
    {0x3B600C00, 0x38600800, move, "@i?D"},         {0x3B600C00, 0x38200800, move, "@i?d"},
    {0x3A400000, 0x38400000, move, "@?D"},          {0x3A400000, 0x38000000, move, "@?d"},
    // With registers.
    {0x7FE0FFE0, 0x2A0003E0, move, "mD"},           {0x7F000000, 0x6A000000, simple, "nmDF"},
    {0x3F000000, 0x2B000000, simple, "nmDF"},       {0x1E000000, 0x0A000000, simple, "nmD"},
    {0x3FE00000, 0x3A000000, shift, "nmfDF"},       {0x1FE00800, 0x1A400800, simple, "nfF"},
    {0x1FE00000, 0x1A400000, simple, "nmfF"},       {0x1F600000, 0x1A000000, shift, "nmfD"},
    {0x5FE00000, 0x5AC00000, simple, "nD"},         {0xDFE0F800, 0x1AC00800, divide_32, "nmD"},
    {0xDFE0F800, 0x9AC00800, divide_64, "nmD"},     {0x5FE0E000, 0x1AC04000, multiply, "nmD"},
    {0x5FE00000, 0x1AC00000, shift, "nmD"},         {0x1F600000, 0x1B400000, long_multiply, "nmD"},
    {0x1F000000, 0x1B000000, multiply, "nmaD"},
    // Single floating-point numbers.
    {0x5F000000, 0x1F000000, float_multiply, "xnmaD"}, {0x5F26FC00, 0x1E220000, convert, "nxD"},
    {0x5F27FC00, 0x1E270000, across_lanes, "nxD"},  {0x5F20FC00, 0x1E200000, convert, "xnyD"},
    {0x5F3FFC00, 0x1E204000, move, "xnD"},          {0x5F7FFC00, 0x1E21C000, root_float, "xnD"},
    {0x5F7FFC00, 0x1E61C000, root_double, "xnD"},   {0x5F3E7C00, 0x1E204000, vector, "xnD"},
    {0x5F207C00, 0x1E204000, convert, "xnD"},       {0x5F203C08, 0x1E202008, float_add, "xnF"},
    {0x5F203C00, 0x1E202000, float_add, "xnmF"},    {0x5F201C00, 0x1E201000, vector, "xD"},
    {0x5F200C00, 0x1E200400, float_add, "xnmfF"},   {0x5F200C00, 0x1E200C00, float_add, "xnmfD"},
    {0x5F60FC00, 0x1E201800, divide_float, "xnmD"}, {0x5F60FC00, 0x1E601800, divide_double, "xnmD"},
    {0x5F207C00, 0x1E200800, float_multiply, "xnmD"}, {0x5F200C00, 0x1E200800, float_add, "xnmD"},
    // Vectors.
    {0x9FE0FC00, 0x0E000C00, across_lanes, "nxD"},  {0xBFE0FC00, 0x0E001C00, across_lanes, "nxdD"},
    {0xBFE0EC00, 0x0E002C00, across_lanes, "xnyD"}, {0xBFE08400, 0x2E000400, shuffle, "xndD"},
    {0x8FE08400, 0x0E000400, shuffle, "xnD"},       {0x9FF80400, 0x0F000400, vector, "xD"},
    {0x8F800400, 0x0F000400, shuffle, "xnD"},       {0x8F008400, 0x0F000000, float_multiply, "xnmdD"},
    {0x8F000400, 0x0F000000, float_multiply, "xnmD"}, {0xBFE0FC00, 0x2E20FC00, divide_float, "xnmD"},
    {0xBFE0FC00, 0x2E60FC00, divide_double, "xnmD"}, {0xBFFFFC00, 0x2EA1F800, root_float, "xnD"},
    {0xBFFFFC00, 0x2EE1F800, root_double, "xnD"},   {0xAF20FC00, 0x0E20CC00, float_multiply, "xnmdD"},
    {0x8F20FC00, 0x0E20DC00, float_multiply, "xnmD"}, {0x8F20FC00, 0x0E209400, float_multiply, "xnmdD"},
    {0x8F20FC00, 0x0E209C00, float_multiply, "xnmD"}, {0x8F20C400, 0x0E20C400, float_add, "xnmD"},
    {0x8F300C00, 0x0E300800, across_lanes, "xnD"},  {0x8F218C00, 0x0E218800, convert, "xnD"},
    {0x8F200C00, 0x0E200800, vector, "xnD"},        {0x8F208C00, 0x0E208000, float_multiply, "xnmdD"},
    {0x8F200000, 0x0E200000, vector, "xnmD"},       {0x0E000000, 0x0E000000, shuffle, "xnmD"},
    {0, 0, simple, ""}});
// clang-format on

/// The stack pointer and the zero register are none.
Register operand(std::uint32_t word, char role, bool is_vector) {
  const auto at = [&](unsigned bit) {
    const unsigned number = word >> bit & 31U;
    if (is_vector) return vector_register(number);
    return number == 31 ? no_register : general_register(number);
  };
  switch (role) {
    case 'd':
      return at(0);
    case 'n':
      return at(5);
    case 'a':
      return at(10);
    case 'm':
      return at(16);
    case 'l':
      return general_register(30);
    case 'f':
      return flags_register;
    default:
      return no_register;
  }
}

Operation decode(std::uint32_t word) {
  const Form& form = *std::find_if(forms.begin(), forms.end(),
                                   [&](const Form& one) { return (word & one.mask) == one.bits; });
  Operation operation{.kind = form.kind};
  bool is_vector = false;
  for (const char* role = form.roles; *role != '\0'; ++role) {
    if (*role == 'x' || *role == 'y' || *role == '?') {
      is_vector = *role == 'x' || (*role == '?' && (word >> 26U & 1U) != 0);
      operation.uses_vectors = operation.uses_vectors || is_vector;
    } else if (*role == '@' || *role == 'i') {
      operation.has_base = true;
      operation.address[*role == '@' ? 0 : 1] = operand(word, *role == '@' ? 'n' : 'm', false);
    } else if (*role == '+') {
      operation.advances = operation.address[0] != no_register;
    } else if (*role == '*') {
      operation.is_indirect = true;
    } else if (*role >= 'A' && *role <= 'Z') {
      operation.write(operand(word, static_cast<char>(*role - 'A' + 'a'), is_vector));
    } else {
      operation.read(operand(word, *role, is_vector));
    }
  }
  return operation;
}

}  // namespace
}  // namespace arm

Operation decode_arm64(const std::uint8_t* bytes) {
  std::uint32_t word = 0;
  for (unsigned i = 0; i < 4; ++i) word |= std::uint32_t{bytes[i]} << 8 * i;
  return arm::decode(word);
}

}  // namespace tallygrind::cycles
