#include <capstone/capstone.h>
#include <elf.h>
#include <fmt/format.h>

#include "collector/processors/processor.hpp"
#include "collector/system/log_text.hpp"

namespace tallygrind::detail {
namespace arm {
namespace {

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
                                   .model_fields = {"CPU implementer", "CPU part"},
                                   .features_field = "Features",
                                   .extras = {},
                                   .unknown_instruction = arm::unknown_instruction,
                                   .takes_branches_for_calls = true};
  return processor;
}

}  // namespace tallygrind::detail
