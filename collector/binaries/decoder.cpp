#include "collector/binaries/decoder.hpp"

#include <capstone/capstone.h>
#include <fmt/format.h>

#include <memory>
#include <tallygrind/error.hpp>

#include "collector/processors/processor.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

Decoder::~Decoder() {
  if (capstone_ != 0) cs_close(&capstone_);
}

std::string Decoder::text_at(std::uint64_t address) {
  const Processor& processor =
      elf_.machine() == Processor::arm64().elf_machine ? Processor::arm64() : Processor::x86_64();
  if (capstone_ == 0 &&
      cs_open(static_cast<cs_arch>(processor.capstone_architecture),
              static_cast<cs_mode>(processor.capstone_mode), &capstone_) != CS_ERR_OK) {
    throw Error(
        fmt::format("this build of the Capstone library cannot decode {}.", processor.name));
  }
  const std::string_view bytes = elf_.bytes_at(address);
  cs_insn* found = nullptr;
  if (bytes.empty() || cs_disasm(capstone_, reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                 bytes.size(), address, 1, &found) == 0) {
    return "(unreadable)";
  }
  const std::unique_ptr<cs_insn, void (*)(cs_insn*)> instruction(
      found, [](cs_insn* one) { cs_free(one, 1); });
  return std::string(trim(fmt::format("{} {}", instruction->mnemonic, instruction->op_str)));
}

}  // namespace tallygrind::detail
