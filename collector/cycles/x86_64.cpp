#include <algorithm>

#include "collector/cycles/x86_64_forms.hpp"

namespace tallygrind::cycles {
namespace x86 {
namespace {

class Decoder {
 public:
  explicit Decoder(const std::uint8_t* bytes) : at_(bytes) {
    read_prefixes();
    read_opcode();
    form_ = std::find_if(forms.begin(), forms.end(), [&](const Form& form) { return fits(form); });
    if (has_any("rRmMsUl.")) read_fields();
  }

  Operation decode() && {
    const bool only_transfers = is_memory_ && has('k');
    operation_.kind = only_transfers ? move : kind();
    operation_.uses_vectors = has_any("xyt");
    operation_.is_indirect = has('*');
    operation_.has_base = operation_.has_base || has('=');
    for (const char* role = form_->roles; *role != '\0'; ++role) {
      if (*role >= 'A' && *role <= 'Z') {
        operation_.write(operand(static_cast<char>(*role - 'A' + 'a')));
      } else if (*role != 's' || !only_transfers) {
        operation_.read(operand(*role));
      }
    }
    if (has('l')) operation_.sources = {operation_.address[0], operation_.address[1]};
    if (has('z') && !is_memory_ && operation_.sources[0] == operation_.sources[1]) {
      operation_.sources = {};
      operation_.kind = move;
    }
    return operation_;
  }

 private:
  bool has(char role) const {
    const char* found = form_->roles;
    while (*found != '\0' && *found != role) ++found;
    return *found == role;
  }
  bool has_any(const char* roles) const {
    while (*roles != '\0' && !has(*roles)) ++roles;
    return *roles != '\0';
  }

  void read_prefixes() {
    for (;; ++at_) {
      const unsigned byte = *at_;
      if (byte == 0xF2 || byte == 0xF3) {
        prefix_ = byte == 0xF2 ? pf2 : pf3;
      } else if (byte == 0x66) {
        prefix_ = prefix_ == bare ? p66 : prefix_;
      } else if (byte == 0xF0) {
        is_locked_ = true;
      } else if ((byte & 0xF0U) == 0x40) {
        rex_ = byte;
      } else if ((byte & 0xE7U) != 0x26 && (byte & 0xFCU) != 0x64) {  // Segments, and 67.
        return;
      }
    }
  }

  void read_opcode() {
    opcode_ = *at_++;
    if (opcode_ == 0xC4 || opcode_ == 0xC5) {
      const bool is_long = opcode_ == 0xC4;
      const unsigned first = *at_++;
      const unsigned last = is_long ? *at_++ : first & 0x7FU;
      rex_ = 0x40U | (last >> 4U & 8U) | (~first >> 5U & (is_long ? 7U : 4U));
      vvvv_ = ~last >> 3U & 15U;
      prefix_ = static_cast<Prefix>(1U << (last & 3U));
      operation_.is_wide = (last & 4U) != 0;
      is_vex_ = true;
      opcode_ = (is_long ? first & 31U : 1U) << 8U | *at_++;
    } else if (opcode_ == 0x0F) {
      opcode_ = 0x100U | *at_++;
      if (opcode_ == 0x138 || opcode_ == 0x13A) {
        opcode_ = (opcode_ == 0x138 ? 0x200U : 0x300U) | *at_++;
      }
    }
  }

  bool fits(const Form& form) const {
    const unsigned opcode = opcode_ < 0x40 ? opcode_ & 7U : opcode_;
    if (opcode < form.first || opcode > form.last || (form.prefixes & prefix_) == 0) return false;
    // There may be no byte after one that has no extension.
    return form.extensions == 0xFF ||
           (form.extensions >> ((opcode_ < 0x40 ? opcode_ : *at_) >> 3U & 7U) & 1U) != 0;
  }

  unsigned extended(unsigned field, unsigned rex_bit) const {
    return (field & 7U) | ((rex_ & rex_bit) != 0 ? 8U : 0U);
  }

  void read_fields() {
    modrm_ = *at_++;
    is_memory_ = modrm_ < 0xC0;
    if (!is_memory_) return;
    const bool has_sib = (modrm_ & 7U) == 4;
    const unsigned base = has_sib ? *at_ : modrm_;
    const bool has_base = modrm_ >= 0x40 || (base & 7U) != 5;
    if (has_base) operation_.address[0] = general_register(extended(base, 1));
    const unsigned index = has_sib ? extended(base >> 3U, 2) : 4;
    if (index != 4) operation_.address[1] = general_register(index);
    if (has('g')) operation_.address[1] = vector_register(index);
    is_scaled_ = index != 4 && base >= 0x40;
    operation_.has_base = has_base;
  }

  Kind kind() const {
    if (is_memory_ && (is_locked_ || opcode_ == 0x86 || opcode_ == 0x87)) return locked;
    if (has('l') && is_scaled_) return two_step;
    if (opcode_ == 0xD9 && modrm_ >= 0xF0) return modrm_ == 0xFA ? root_double : transcendental;
    return form_->kind == divide_32 && (rex_ & 8U) != 0 ? divide_64 : form_->kind;
  }

  Register named(unsigned number, bool is_vector, bool is_byte) const {
    if (is_vector) return vector_register(number);
    // Without a prefix REX, those are the high bytes of the first four.
    return general_register(is_byte && rex_ == 0 ? number & 3U : number);
  }

  Register operand(char role) const {
    const bool are_bytes = has('w') && (opcode_ & 1U) == 0;
    if (role == 's') role = is_vex_ ? 'v' : 'r';
    if (role == 'u') role = is_vex_ ? 'v' : 'm';
    switch (role) {
      case 'r':
        return named(extended(modrm_ >> 3U, 4), has('x'), are_bytes);
      case 'm':
        return is_memory_ ? no_register
                          : named(extended(modrm_, 1), has('y'), are_bytes || has('e'));
      case 'v':
        return named(vvvv_, has('x'), false);
      case 'o':
        return named(extended(opcode_, 1), false, has('e'));
      case 'a':
        return general_register(0);
      case 'c':
        return general_register(1);
      case 'd':
        return general_register(2);
      case 'p':
        return general_register(5);
      case 'f':
        return flags_register;
      case 't':
        return x87_register;
      default:
        return no_register;
    }
  }

  const std::uint8_t* at_;
  const Form* form_ = nullptr;
  Operation operation_;
  Prefix prefix_ = bare;
  unsigned rex_ = 0;
  unsigned opcode_ = 0;
  unsigned vvvv_ = 0;
  unsigned modrm_ = 0;
  bool is_locked_ = false;
  bool is_vex_ = false;
  bool is_memory_ = false;
  bool is_scaled_ = false;
};

}  // namespace
}  // namespace x86

Operation decode_x86_64(const std::uint8_t* bytes) { return x86::Decoder(bytes).decode(); }

}  // namespace tallygrind::cycles
