#include "stats/text/unicode.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

namespace tallygrind::detail {
namespace {

struct Character {
  std::string_view bytes;
  /// Negative for a byte that is no part of a character.
  std::int32_t code;

  std::size_t width() const {
    return code < 0x80 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code));
  }
  bool is_control() const {
    if (code < 0xA0) return code < 0x20 || code >= 0x7F;
    // Unicode's Bidi_Control characters, and its separators of lines and paragraphs.
    return code == 0x61C || code == 0x200E || code == 0x200F ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  }
};

Character take_character(std::string_view& text) {
  std::int32_t code = static_cast<unsigned char>(text[0]);
  const auto* const bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const auto size = code < 0x80 ? 1 : utf8proc_iterate(bytes, std::ssize(text), &code);
  const Character first{text.substr(0, size < 1 ? 1 : static_cast<std::size_t>(size)), code};
  text.remove_prefix(first.bytes.size());
  return first;
}

}  // namespace

std::string valid_utf8(std::string_view text) { return replace_controls(text, nullptr); }

std::string replace_controls(std::string_view text,
                             const std::function<std::string(std::int32_t)>& spell) {
  std::string replaced;
  const char* kept = text.data();
  while (!text.empty()) {
    const Character next = take_character(text);
    if (next.code >= 0 && !(next.is_control() && spell)) continue;
    replaced.append(kept, next.bytes.begin());
    replaced += next.code < 0 ? fmt::format("\\x{:02x}", static_cast<unsigned char>(next.bytes[0]))
                              : spell(next.code);
    kept = text.data();
  }
  return replaced.append(kept, text.begin());
}

bool is_all_space(std::string_view text) {
  while (!text.empty()) {
    const std::int32_t code = take_character(text).code;
    if (code != '\t' && utf8proc_category(code) != UTF8PROC_CATEGORY_ZS) return false;
  }
  return true;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += take_character(text).width();
  return width;
}

std::size_t bytes_that_fit(std::string_view text, std::size_t width) {
  std::size_t size = 0;
  for (std::size_t used = 0; !text.empty();) {
    const Character next = take_character(text);
    used += next.width();
    if (used > width) break;
    size += next.bytes.size();
  }
  return size;
}

}  // namespace tallygrind::detail
