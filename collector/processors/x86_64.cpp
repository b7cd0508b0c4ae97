#include <capstone/capstone.h>
#include <elf.h>
#include <fmt/format.h>

#include "collector/processors/processor.hpp"
#include "collector/system/log_text.hpp"

namespace tallygrind::detail {
namespace x86 {
namespace {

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
  static const Processor processor{.name = "x86-64",
                                   .elf_machine = EM_X86_64,
                                   .capstone_architecture = CS_ARCH_X86,
                                   .capstone_mode = CS_MODE_64,
                                   .model_fields = {"model name"},
                                   .features_field = "flags",
                                   .extras = {"f16c", "rdrand", "rdseed"},
                                   .unknown_instruction = x86::unknown_instruction};
  return processor;
}

}  // namespace tallygrind::detail
