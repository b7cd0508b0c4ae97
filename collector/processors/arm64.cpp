#include <capstone/capstone.h>
#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "collector/processors/processor.hpp"
#include "collector/system/log_text.hpp"
#include "stats/text/strings.hpp"

// The operands are read from the instruction's text, which Capstone's releases agree on.

namespace tallygrind::detail {
namespace arm {
namespace {

using Kind = Operation::Kind;

constexpr Registers flags = Registers{1} << 31U;

/// The first row that matches counts.
constexpr std::array<std::pair<std::string_view, Kind>, 16> kinds{
    {{"svc", Kind::system_call},
     {"dmb dsb isb yield wfe", Kind::serialising},
     {"stx* stlx* cas* swp* ldadd* ldclr* ldset* ldeor* stadd* stclr* stset*", Kind::locked},
     {"bl blr*", Kind::call},
     {"ret*", Kind::ret},
     {"b br", Kind::jump},
     {"b.* cbz cbnz tbz tbnz", Kind::branch},
     {"cmp cmn tst", Kind::compare},
     {"?div", Kind::divide},
     {"mul madd msub mneg ?mul? ?maddl ?msubl crc32*", Kind::multiply},
     {"fsqrt", Kind::square_root},
     {"fmul* fnm* fmadd fmsub fml* frecp* frsqrt* pmul* aes* sha* ?dot ml? ?ml?l*",
      Kind::float_multiply},
     {"fadd* fsub fabd fmin* fmax* fcm* fccmp* fcvt* ?cvtf frint* addv ?m??v", Kind::float_add},
     {"mov mov? fmov ld* st* nop hint bti pac* aut*", Kind::move},
     {"f*", Kind::vector},
     {"*", Kind::simple}}};

constexpr std::string_view writes_no_operand =
    "st* cmp cmn tst ccm? fcmp* fccmp* b b.* br bl blr* cb*z tb*z ret* prf*";
constexpr std::string_view keeps_old_value =
    "movk bfi bfm bfxil bi? bsl ins fml* ml? ?ml?l* ?dot aes? sha* cas* ?adalp ?sra tbx";
constexpr std::string_view sets_flags =
    "cmp cmn tst ccm? fcmp* fccmp* adds subs ands bics negs adcs sbcs";
constexpr std::string_view reads_flags = "b.* cs* cinc cinv cneg fcsel ccm? fccmp* adc* sbc*";

struct Operand {
  Registers bit = 0;
  std::uint32_t bytes = 0;
};

/// The stack pointer and the zero register have no bit.
Operand operand_of(std::string_view word) {
  constexpr std::string_view letters = "bhswdxqv";
  constexpr std::array<std::uint32_t, letters.size()> sizes{1, 2, 4, 4, 8, 8, 16, 16};
  const std::size_t letter = letters.find(word[0]);
  if (letter == std::string_view::npos) return {};
  const std::optional<std::int64_t> number = parse_integer(word.substr(1, word.find('.') - 1));
  if (!number) return {0, word.ends_with("zr") ? sizes.at(letter) : 0};
  const bool is_general = word[0] == 'w' || word[0] == 'x';
  return {Registers{1} << (static_cast<unsigned>(*number) % 32 + (is_general ? 0 : 32)),
          sizes.at(letter)};
}

std::vector<std::string_view> words_of(std::string_view operands) {
  return split(operands, " ,{}[]!");
}

/// As in "[x1, #8]", or in "[x1, #8]!" and "[x1], #8", which also advance x1.
void add_memory(Operation& operation, std::string_view name, std::string_view address,
                std::uint32_t bytes) {
  if (is_any(name, "ld*b st*b")) bytes = 1;
  if (is_any(name, "ld*h st*h")) bytes = 2;
  if (is_any(name, "ld*rsw")) bytes = 4;
  const bool is_atomic = operation.kind == Kind::locked;
  Operation::Memory& memory = operation.memory.emplace(Operation::Memory{
      0, 0, bytes, name.starts_with("ld") || is_atomic, name.starts_with("st") || is_atomic});
  const std::vector<std::string_view> words = words_of(address.substr(0, address.find(']')));
  for (const std::string_view word : words) memory.registers |= operand_of(word).bit;
  if (words.size() == 2 && words[1].starts_with('#')) {
    memory.offset = std::strtoll(std::string(words[1].substr(1)).c_str(), nullptr, 0);
  }
  if (!address.ends_with(']')) operation.advances = operand_of(words.at(0)).bit;
}

Operation describe(csh /*capstone*/, const cs_insn& instruction) {
  const std::string_view name = instruction.mnemonic;
  const std::string_view text = instruction.op_str;
  const auto* const row =
      std::ranges::find_if(kinds, [&](const auto& one) { return is_any(name, one.first); });
  Operation operation{.kind = row->second, .length = instruction.size};
  operation.text = trim(fmt::format("{} {}", name, text));
  if (name == "fdiv") operation.kind = Kind::float_divide;
  if (operation.kind == Kind::simple && text.starts_with('v')) operation.kind = Kind::vector;

  // A lane's index has a bracket too, but no space before it.
  const std::size_t address = std::min(text.find(" ["), text.size());
  const bool is_load = name.starts_with("ld");
  std::uint32_t bytes = 0;
  bool is_first = true;
  for (const std::string_view word : words_of(text.substr(0, address))) {
    const auto [bit, size] = operand_of(word);
    const bool is_written =
        (std::exchange(is_first, false) || is_load) && !is_any(name, writes_no_operand);
    if (is_written) operation.writes |= bit;
    if (!is_written || is_any(name, keeps_old_value)) operation.reads |= bit;
    bytes += size;
  }
  if (address != text.size() && !name.starts_with("prf")) {
    add_memory(operation, name, text.substr(address + 1), bytes);
  }
  if (is_any(name, sets_flags)) operation.writes |= flags;
  if (is_any(name, reads_flags)) operation.reads |= flags;
  if (operation.kind == Kind::call) {  // A chain goes on from the first arguments to the result.
    const Registers first = operand_of("x0").bit | operand_of("v0").bit;
    operation.reads |= first;
    operation.writes |= first;
  }
  return operation;
}

std::string unknown_instruction(std::string_view log) {
  const std::string_view code = rest_of_line(log, "disInstr(arm64): unhandled instruction");
  if (code.empty() || code.starts_with("0x0000")) return {};  // That is a trap, and is meant.
  return fmt::format(
      "an instruction ({}; SVE is the usual cause), which Valgrind cannot run. Build without it "
      "(-march=armv8-a in place of -march=native or -mcpu=native)",
      code);
}

}  // namespace
}  // namespace arm

const Processor& Processor::arm64() {
  static const Processor processor{.name = "arm64",
                                   .elf_machine = EM_AARCH64,
                                   .capstone_architecture = CS_ARCH_ARM64,
                                   .capstone_mode = CS_MODE_ARM,
                                   .describe = arm::describe,
                                   .model_fields = {"CPU implementer", "CPU part"},
                                   .features_field = "Features",
                                   .extras = {},
                                   .unknown_instruction = arm::unknown_instruction,
                                   .takes_branches_for_calls = true};
  return processor;
}

}  // namespace tallygrind::detail
