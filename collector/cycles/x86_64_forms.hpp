#pragma once

#include "collector/cycles/operation.hpp"

/// The instructions of x86-64 up to AVX2, by their opcodes.
namespace tallygrind::cycles::x86 {

/// The prefix that is part of an opcode.
enum Prefix : std::uint8_t { bare = 1, p66 = 2, pf3 = 4, pf2 = 8, scalar = pf3 | pf2, any = 15 };

/// An opcode has its map in its high byte: 1 for 0F, 2 for 0F 38 and 3 for 0F 3A. Those below 0x40
/// stand here by their low three bits, with the others as the extension.
///
/// Each letter of `roles` is an operand that it reads, or as a capital writes:
///   r, m, v  the fields reg, r/m and vvvv;  s  vvvv with VEX, else reg;  U  vvvv with VEX, else
///   r/m o  the register in the opcode;  a, c, d, p  rax, rcx, rdx, rbp;  f  the flags;  t  the x87
/// or else says how to read them:
///   x  reg and vvvv are vectors;  y  r/m is one;  g  the index is one;  .  it has ModRM
///   w  with an even opcode they are bytes;  e  r/m is a byte;  l  it reads the address itself
///   k  with memory it is only a load or store;  z  with one register twice, it reads none
///   =  its address is on the stack;  *  it is indirect
struct Form {
  std::uint16_t first;
  std::uint16_t last;
  Kind kind;
  const char* roles;
  unsigned prefixes = any;
  /// A bit for each value of the field reg.
  unsigned extensions = 0xFF;
};

using enum Kind;

/// The first that matches counts.
// clang-format off
inline constexpr auto forms = std::to_array<Form>({
    {0x00, 0x01, simple, "rmMFwz", any, 0x60},  {0x02, 0x03, simple, "rmRFwz", any, 0x60},
    {0x00, 0x01, shift, "rmfMFw", any, 0x0C},   {0x02, 0x03, shift, "rmfRFw", any, 0x0C},
    {0x00, 0x03, simple, "rmFw", any, 0x80},    {0x00, 0x01, simple, "rmMFw"},
    {0x02, 0x03, simple, "rmRFw"},              {0x04, 0x05, shift, "afAF", any, 0x0C},
    {0x04, 0x05, simple, "aF", any, 0x80},      {0x04, 0x05, simple, "aAF"},
    {0x50, 0x57, move, "o="},                   {0x58, 0x5F, move, "O="},
    {0x63, 0x63, simple, "mRk"},                {0x68, 0x68, move, "="},
    {0x6A, 0x6A, move, "="},                    {0x69, 0x6B, multiply, "mRF"},
    {0x70, 0x7F, branch, "f"},                  {0x80, 0x83, shift, "mfMFw", any, 0x0C},
    {0x80, 0x83, simple, "mFw", any, 0x80},     {0x80, 0x83, simple, "mMFw"},
    {0x84, 0x85, simple, "rmFw"},               {0x86, 0x87, simple, "rmRMw"},
    {0x88, 0x88, simple, "rmMwk"},              {0x89, 0x89, move, "rM"},
    {0x8A, 0x8A, simple, "rmRw"},               {0x8B, 0x8B, move, "mR"},
    {0x8D, 0x8D, simple, "lR"},                 {0x8F, 0x8F, move, "M="},
    {0x90, 0x90, serialising, "", pf3},         {0x90, 0x90, move, ""},
    {0x91, 0x97, simple, "aoAO"},               {0x98, 0x98, simple, "aA"},
    {0x99, 0x99, shift, "aD"},                  {0xA8, 0xA9, simple, "aF"},
    {0xA6, 0xA7, repeated_search, "", scalar},  {0xAE, 0xAF, repeated_search, "", scalar},
    {0xA4, 0xAD, repeated_copy, "", scalar},    {0xB0, 0xB7, simple, "oOe"},
    {0xB8, 0xBF, simple, "O"},                  {0xC0, 0xC1, shift, "mMFw"},
    {0xC2, 0xC3, ret, "="},                     {0xC6, 0xC7, simple, "Mwk"},
    {0xC9, 0xC9, simple, "P="},                 {0xD0, 0xD1, shift, "mMFw"},
    {0xD2, 0xD3, shift, "mcMFw"},               {0xD9, 0xD9, vector, "."},
    {0xDB, 0xDB, vector, "."},                  {0xDD, 0xDD, vector, "."},
    {0xD8, 0xDE, divide_double, "tT.", any, 0xC0}, {0xD8, 0xDE, convert, "tT."},
    {0xDF, 0xDF, convert, "tF."},               {0xE0, 0xE3, branch, "cC"},
    {0xE8, 0xE8, call, "="},                    {0xE9, 0xEB, jump, ""},
    {0xF6, 0xF7, simple, "mFw", any, 0x03},     {0xF6, 0xF7, simple, "mMw", any, 0x04},
    {0xF6, 0xF7, simple, "mMFw", any, 0x08},    {0xF6, 0xF7, long_multiply, "amADw", any, 0x30},
    {0xF6, 0xF7, divide_32, "admADw"},          {0xFE, 0xFF, simple, "mMFw", any, 0x03},
    {0xFF, 0xFF, call, "m*", any, 0x0C},        {0xFF, 0xFF, jump, "m*", any, 0x30},
    {0xFF, 0xFF, move, "m"},                    {0x00, 0xFF, simple, ""},

    {0x101, 0x101, serialising, "AD"},          {0x105, 0x105, system_call, "A"},
    {0x10D, 0x10D, move, ""},                   {0x110, 0x110, vector, "smRxyk", scalar},
    {0x110, 0x110, move, "mRxy"},               {0x111, 0x111, move, "rMxy"},
    {0x113, 0x113, move, "rMxy"},               {0x117, 0x117, move, "rMxy"},
    {0x112, 0x116, shuffle, "mRxyk", scalar},   {0x112, 0x116, shuffle, "smRxy"},
    {0x118, 0x11F, move, ""},                   {0x128, 0x128, move, "mRxy"},
    {0x12A, 0x12A, convert, "smRx"},            {0x129, 0x12B, move, "rMxy"},
    {0x12C, 0x12D, convert, "mRy"},             {0x12E, 0x12F, across_lanes, "rmFxy"},
    {0x131, 0x131, serialising, "AD"},          {0x140, 0x14F, shift, "rmfR"},
    {0x150, 0x150, across_lanes, "mRy"},        {0x151, 0x151, root_float, "mRxy", bare},
    {0x151, 0x151, root_double, "mRxy", p66},   {0x151, 0x151, root_float, "smRxy", pf3},
    {0x151, 0x151, root_double, "smRxy"},       {0x152, 0x153, float_multiply, "mRxy"},
    {0x154, 0x156, vector, "smRxy"},            {0x157, 0x157, vector, "smRxyz"},
    {0x159, 0x159, float_multiply, "smRxy"},    {0x15A, 0x15A, convert, "smRxy", scalar},
    {0x15A, 0x15B, convert, "mRxy"},            {0x15E, 0x15E, divide_float, "smRxy", bare | pf3},
    {0x15E, 0x15E, divide_double, "smRxy"},     {0x158, 0x15F, float_add, "smRxy"},
    {0x164, 0x166, vector, "smRxyz"},           {0x160, 0x16D, shuffle, "smRxy"},
    {0x16E, 0x16E, across_lanes, "mRxk"},       {0x16F, 0x16F, move, "mRxy"},
    {0x170, 0x170, shuffle, "mRxy"},            {0x171, 0x173, shuffle, "mUxy"},
    {0x174, 0x176, vector, "smRxyz"},           {0x177, 0x177, move, ""},
    {0x17C, 0x17D, convert, "smRxy"},           {0x17E, 0x17E, vector, "mRxyk", pf3},
    {0x17E, 0x17E, across_lanes, "rMxk"},       {0x17F, 0x17F, move, "rMxy"},
    {0x180, 0x18F, branch, "f"},                {0x190, 0x19F, shift, "fmMe"},
    {0x1A2, 0x1A2, serialising, "AD"},          {0x1A3, 0x1A3, shift, "rmF"},
    {0x1AE, 0x1AE, simple, ".", any, 0x0C},     {0x1AE, 0x1AE, serialising, "."},
    {0x1AF, 0x1AF, multiply, "rmRF"},           {0x1A4, 0x1AD, two_step, "rmMF"},
    {0x1B0, 0x1B1, two_step, "armAFw"},         {0x1B6, 0x1B6, simple, "mRek"},
    {0x1BE, 0x1BE, simple, "mRek"},             {0x1B7, 0x1B7, simple, "mRk"},
    {0x1BF, 0x1BF, simple, "mRk"},              {0x1B8, 0x1BD, two_step, "mRF", pf3},
    {0x1BA, 0x1BA, shift, "mF", any, 0x10},
    {0x1BA, 0x1BA, shift, "mMF"},               {0x1B3, 0x1BB, shift, "rmMF"},
    {0x1BC, 0x1BD, multiply, "mRF"},            {0x1C0, 0x1C1, simple, "rmRMw"},
    {0x1C2, 0x1C2, float_add, "smRxy"},         {0x1C3, 0x1C3, move, "rM"},
    {0x1C4, 0x1C4, shuffle, "smRx"},            {0x1C5, 0x1C5, across_lanes, "mRy"},
    {0x1C6, 0x1C6, shuffle, "smRxy"},           {0x1C7, 0x1C7, serialising, "M"},
    {0x1C8, 0x1CF, simple, "oO"},               {0x1D5, 0x1D5, float_multiply, "smRxy"},
    {0x1D6, 0x1D6, move, "rMxy"},               {0x1D7, 0x1D7, across_lanes, "mRy"},
    {0x1E4, 0x1E5, float_multiply, "smRxy"},    {0x1E6, 0x1E6, convert, "mRxy"},
    {0x1E7, 0x1E7, move, "rMxy"},               {0x1EF, 0x1EF, vector, "smRxyz"},
    {0x1F0, 0x1F0, move, "mRxy"},               {0x1F4, 0x1F6, float_multiply, "smRxy"},
    {0x1F8, 0x1FB, vector, "smRxyz"},           {0x1D0, 0x1FF, vector, "smRxy"},

    {0x200, 0x200, shuffle, "smRxy"},           {0x204, 0x204, float_multiply, "smRxy"},
    {0x201, 0x207, across_lanes, "smRxy"},      {0x20B, 0x20B, float_multiply, "smRxy"},
    {0x20E, 0x20F, across_lanes, "rmFxy"},      {0x213, 0x213, convert, "mRxy"},
    {0x216, 0x216, across_lanes, "smRxy"},      {0x217, 0x217, across_lanes, "rmFxy"},
    {0x218, 0x21A, shuffle, "mRxyk"},           {0x21C, 0x21E, vector, "mRxy"},
    {0x220, 0x225, shuffle, "mRxy"},            {0x228, 0x228, float_multiply, "smRxy"},
    {0x22A, 0x22A, move, "mRxy"},               {0x22E, 0x22F, shuffle, "rvx"},
    {0x230, 0x235, shuffle, "mRxy"},            {0x236, 0x236, across_lanes, "smRxy"},
    {0x240, 0x241, float_multiply, "smRxy"},    {0x258, 0x279, shuffle, "mRxyk"},
    {0x28E, 0x28E, shuffle, "rvx"},             {0x290, 0x293, microcoded, "rvRxg"},
    {0x296, 0x2BF, float_multiply, "rvmRxy"},   {0x2C8, 0x2DF, float_multiply, "smRxy"},
    {0x2F0, 0x2F1, multiply, "rmR", pf2},       {0x2F0, 0x2F0, simple, "mR"},
    {0x2F1, 0x2F1, simple, "rM"},               {0x2F2, 0x2F2, simple, "vmRF"},
    {0x2F3, 0x2F3, simple, "mVF"},              {0x2F5, 0x2F5, multiply, "vmR", scalar},
    {0x2F6, 0x2F6, long_multiply, "dmRV", pf2}, {0x2F6, 0x2F6, shift, "rmfRF"},
    {0x2F5, 0x2F7, shift, "vmR"},               {0x200, 0x2FF, vector, "smRxy"},

    {0x300, 0x301, across_lanes, "mRxy"},       {0x304, 0x305, shuffle, "mRxy"},
    {0x306, 0x306, across_lanes, "smRxy"},      {0x308, 0x309, convert, "mRxy"},
    {0x30A, 0x30B, convert, "smRxy"},           {0x30F, 0x30F, shuffle, "smRxy"},
    {0x314, 0x317, across_lanes, "rMxk"},       {0x319, 0x31D, across_lanes, "rMxyk"},
    {0x321, 0x321, shuffle, "smRxy"},           {0x320, 0x322, shuffle, "smRx"},
    {0x318, 0x338, across_lanes, "smRxy"},      {0x339, 0x339, across_lanes, "rMxyk"},
    {0x340, 0x341, microcoded, "smRxy"},        {0x342, 0x346, across_lanes, "smRxy"},
    {0x360, 0x363, microcoded, "rmCFxy"},       {0x3F0, 0x3F0, shift, "mR"},
    {0x300, 0x3FF, vector, "smRxy"},            {0x0000, 0xFFFF, simple, ""}});
// clang-format on

}  // namespace tallygrind::cycles::x86
