#include <capstone/capstone.h>
#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "collector/processors/processor.hpp"
#include "collector/system/log_text.hpp"
#include "stats/text/strings.hpp"

// Capstone's releases disagree on which operands are read and written, and cycles must be the same
// everywhere. So that is worked out here, from the mnemonic.

namespace tallygrind::detail {
namespace x86 {
namespace {

using Kind = Operation::Kind;

/// The first row that matches counts. The "v" of AVX is left out.
constexpr std::array<std::pair<std::string_view, Kind>, 19> kinds{
    {{"syscall", Kind::system_call},
     {"pause ?fence cpuid rdtsc* rdrand rdseed xsave* xrstor* fxsave* fxrstor*", Kind::serialising},
     {"call", Kind::call},
     {"ret", Kind::ret},
     {"jmp", Kind::jump},
     {"j* loop*", Kind::branch},
     {"cmp test", Kind::compare},
     {"div idiv", Kind::divide},
     {"mul imul mulx crc32 pdep pext bsf bsr", Kind::multiply},
     {"div?? fdiv* fidiv*", Kind::float_divide},
     {"sqrt?? fsqrt", Kind::square_root},
     {"fsin* fcos fptan fpatan fyl2x* f2xm1 fprem*", Kind::transcendental},
     {"*gather*", Kind::gather},
     {"mul?? fm* fnm* pmul* pmadd* pclmul* aes* dpp? rcp?? rsqrt??", Kind::float_multiply},
     {"add?? sub?? min?? max?? hadd* hsub* cvt* round?? fadd* fsub* *comis? cmp*p? cmp*s? perm* "
      "extract* insert* *movmsk*",
      Kind::float_add},
     {"mov movabs movzx mov?p? movdq? movs? nop endbr64 push pop", Kind::move},
     {"popcnt prefetch*", Kind::simple},
     {"p* *ps *pd broadcast*", Kind::vector},
     {"*", Kind::simple}}};

constexpr std::string_view writes_no_operand =
    "cmp test bt *comis? ptest push call j* mul div idiv prefetch* fld* fild fcom* fucom*";
constexpr std::string_view ignores_old_value =
    "mov* lea set* pop cvt* ?zcnt popcnt bs? sqrt* rsqrt* rcp* round* pshufd pshuf?w pmov* pextr* "
    "andn sh?x sarx rorx bzhi bls* bextr pdep pext mulx fst* fist* stos?";

Registers register_bit(csh capstone, unsigned id) {
  // The stack pointer is left out: the core keeps track of it at no cost.
  static constexpr std::array general{"*flags",  "*ax al ah", "*bx bl bh", "*cx cl ch", "*dx dl dh",
                                      "*si sil", "*di dil",   "*bp bpl",   "st* fp?"};
  const char* const spelt = id == X86_REG_INVALID ? nullptr : cs_reg_name(capstone, id);
  const std::string_view name = spelt == nullptr ? "" : spelt;
  for (std::size_t i = 0; i < general.size(); ++i) {
    if (is_any(name, general.at(i))) return Registers{1} << i;
  }
  const std::vector<std::string_view> digits = split(name, "abcdefghijklmnopqrstuvwxyz");
  if (digits.empty()) return 0;
  const auto number = static_cast<unsigned>(parse_integer(digits[0]).value_or(0)) % 32;
  return Registers{1} << (name.starts_with('r') ? 8 + number : 32 + number);
}

class Describer {
 public:
  Describer(csh capstone, const cs_insn& instruction)
      : capstone_(capstone),
        instruction_(instruction),
        operands_(instruction.detail->x86.operands, instruction.detail->x86.op_count),
        words_(split(instruction.mnemonic)),
        name_(words_.back()),
        is_avx_(consume(name_, "v")) {}

  Operation describe() && {
    operation_.length = instruction_.size;
    operation_.text = trim(fmt::format("{} {}", instruction_.mnemonic, instruction_.op_str));
    if (name_ != "nop") add_operands();
    operation_.kind = kind();
    if (operation_.kind == Kind::call) pass_arguments();
    return std::move(operation_);
  }

 private:
  Registers bit(unsigned id) const { return register_bit(capstone_, id); }

  Kind kind() const {
    if (words_[0] == "lock" || (name_ == "xchg" && operation_.memory)) return Kind::locked;
    if (words_[0].starts_with("rep") && name_ != "ret") return Kind::repeated;
    return std::ranges::find_if(kinds, [&](const auto& row) { return is_any(name_, row.first); })
        ->second;
  }

  void add_operands() {
    const cs_detail& detail = *instruction_.detail;
    for (const auto id : std::span(detail.regs_read, detail.regs_read_count)) {
      operation_.reads |= bit(id);
    }
    for (const auto id : std::span(detail.regs_write, detail.regs_write_count)) {
      operation_.writes |= bit(id);
    }
    const bool writes_first =
        !is_any(name_, writes_no_operand) && (name_ != "imul" || operands_.size() > 1);
    const bool replaces_first = is_any(name_, ignores_old_value) ||
                                (is_avx_ && !is_any(name_, "fm* fnm*")) ||
                                (name_ == "imul" && operands_.size() == 3);
    for (const cs_x86_op& operand : operands_) {
      const bool is_written = writes_first && &operand == operands_.data();
      add(operand, !is_written || !replaces_first, is_written);
    }
    if (clears_register()) operation_.reads = 0;
  }

  void add(const cs_x86_op& operand, bool is_read, bool is_written) {
    if (operand.type == X86_OP_REG) {
      if (is_read) operation_.reads |= bit(operand.reg);
      if (is_written) operation_.writes |= bit(operand.reg);
    }
    if (operand.type != X86_OP_MEM || operation_.memory) return;
    const Registers address = bit(operand.mem.base) | bit(operand.mem.index);
    if (name_ == "lea") {
      operation_.reads |= address;
      return;
    }
    const auto next = static_cast<std::int64_t>(instruction_.address + instruction_.size);
    operation_.memory = {address, operand.mem.disp + (operand.mem.base == X86_REG_RIP ? next : 0),
                         operand.size, is_read, is_written};
  }

  bool clears_register() const {
    if (operands_.size() < 2 || !is_any(name_, "xor sub pxor xorp? pcmpeq?")) return false;
    const auto sources = operands_.last(2);
    return sources[0].type == X86_OP_REG && sources[1].type == X86_OP_REG &&
           sources[0].reg == sources[1].reg;
  }

  /// A chain goes on from the first arguments to the result.
  void pass_arguments() {
    operation_.reads |= bit(X86_REG_RDI) | bit(X86_REG_XMM0);
    operation_.writes |= bit(X86_REG_RAX) | bit(X86_REG_XMM0);
  }

  csh capstone_;
  const cs_insn& instruction_;
  std::span<const cs_x86_op> operands_;
  std::vector<std::string_view> words_;
  std::string_view name_;
  bool is_avx_;
  Operation operation_;
};

std::string unknown_instruction(std::string_view log) {
  const std::string_view bytes = rest_of_line(log, "unhandled instruction bytes:");
  if (bytes.empty() || bytes.starts_with("0xF 0xB ")) return {};  // That is a trap, and is meant.
  // 0x62 is the EVEX prefix. The mask-register instructions of AVX-512 have a plain VEX prefix.
  return fmt::format(
      "{}, which Valgrind cannot run. Build without it (-march=x86-64-v3 in place of "
      "-march=native, "
      "or -mno-avx512f)",
      bytes.starts_with("0x62 ")
          ? "an AVX-512 instruction"
          : fmt::format("an instruction (bytes {}; AVX-512 is the usual cause)", bytes));
}

}  // namespace
}  // namespace x86

const Processor& Processor::x86_64() {
  static const Processor processor{
      .name = "x86-64",
      .elf_machine = EM_X86_64,
      .capstone_architecture = CS_ARCH_X86,
      .capstone_mode = CS_MODE_64,
      .describe = [](csh capstone,
                     const cs_insn& one) { return x86::Describer(capstone, one).describe(); },
      .model_fields = {"model name"},
      .features_field = "flags",
      .extras = {"f16c", "rdrand", "rdseed"},
      .unknown_instruction = x86::unknown_instruction};
  return processor;
}

}  // namespace tallygrind::detail
