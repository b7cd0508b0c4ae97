#include "collector/tool/extents.hpp"

#include <bit>

namespace tallygrind::tool {
namespace {

struct StringRoutine {
  const char* name;
  Extent extent;
  /// On ARM64 there is one version of it, under its plain name.
  bool is_single = false;
};

// `strstr` and `memmem` are missing, since their cost follows from more than a length.
constexpr auto string_routines =
    std::to_array<StringRoutine>({{"memcpy", Extent::length_moved},
                                  {"memmove", Extent::length_moved},
                                  {"mempcpy", Extent::length_given},
                                  {"memset", Extent::length_given},
                                  {"wmemset", Extent::wide_length_given},
                                  {"strlen", Extent::length_returned},
                                  {"strnlen", Extent::length_returned, true},
                                  {"wcslen", Extent::wide_length_returned},
                                  {"wcsnlen", Extent::wide_length_returned},
                                  {"memchr", Extent::found_in_memory},
                                  {"wmemchr", Extent::found_in_wide_memory},
                                  {"memrchr", Extent::found_from_end, true},
                                  {"rawmemchr", Extent::found_in_string},
                                  {"strchr", Extent::found_in_string, true},
                                  {"strchrnul", Extent::found_in_string, true},
                                  {"strpbrk", Extent::found_of_set},
                                  {"strspn", Extent::span_of_set},
                                  {"strcspn", Extent::span_of_set},
                                  {"strrchr", Extent::found_last, true},
                                  {"strcpy", Extent::whole_string, true},
                                  {"stpcpy", Extent::whole_string, true},
                                  {"strcat", Extent::joined_strings},
                                  {"strncat", Extent::joined_start},
                                  {"strncpy", Extent::padded_string},
                                  {"stpncpy", Extent::padded_string},
                                  {"memcmp", Extent::equal_memory, true},
                                  {"bcmp", Extent::equal_memory, true},
                                  {"memcmpeq", Extent::equal_memory},
                                  {"wmemcmp", Extent::equal_wide_memory},
                                  {"strcmp", Extent::equal_strings, true},
                                  {"strncmp", Extent::equal_starts, true},
                                  {"strcasecmp", Extent::alike_strings},
                                  {"strncasecmp", Extent::alike_starts}});

/// The rest of a name such as "__strlen_avx2". The plain name is that of the function which picks
/// the version, and has no such arguments.
bool is_version(const char* rest) {
  for (const char* part : {"chk_", "l_"}) {
    if (VG_(strncmp)(rest, part, VG_(strlen)(part)) == 0) rest += VG_(strlen)(part);
  }
  static constexpr std::array versions{"ss*",       "avx*", "evex*",   "erms",  "generic", "*simd",
                                       "mte",       "mops", "sve*",    "zva64", "a64fx",   "falkor",
                                       "thunderx*", "emag", "kunpeng", "oryon*"};
  return matches_any(versions, rest);
}

constexpr Count unlimited = ~Count{0};
constexpr Count page_bytes = 4096;
constexpr Count word_bytes = sizeof(Count);

const unsigned char* bytes_at(Addr address) {
  return reinterpret_cast<const unsigned char*>(address);
}

Count word_at(Addr address) {
  Count word = 0;
  __builtin_memcpy(&word, bytes_at(address), sizeof word);
  return word;
}

bool word_fits_page(Addr address) { return address % page_bytes <= page_bytes - word_bytes; }

/// The lowest bit that it sets is in the first byte that is zero.
Count zeros_in(Count word) { return (word - 0x0101010101010101U) & ~word & 0x8080808080808080U; }

/// Up to the first difference, or with `are_strings` the first zero.
template <bool are_strings>
Count equal_bytes(Addr first, Addr second, Count limit) {
  Count at = 0;
  while (at < limit) {
    if (word_fits_page(first + at) && word_fits_page(second + at)) [[likely]] {
      const Count word = word_at(first + at);
      const Count ends = (word ^ word_at(second + at)) | (are_strings ? zeros_in(word) : 0);
      if (ends != 0) {
        at += static_cast<Count>(std::countr_zero(ends)) / 8;
        break;
      }
      at += word_bytes;
    } else if (const unsigned char byte = bytes_at(first)[at];
               byte == bytes_at(second)[at] && (!are_strings || byte != 0)) {
      ++at;
    } else {
      break;
    }
  }
  return at < limit ? at : limit;
}

Count length_of(Addr text, Count limit = unlimited) { return equal_bytes<true>(text, text, limit); }

Count alike_bytes(Addr first, Addr second, Count limit) {
  const auto lower = [](unsigned char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte;
  };
  Count at = 0;
  while (at < limit && bytes_at(first)[at] != 0 &&
         lower(bytes_at(first)[at]) == lower(bytes_at(second)[at])) {
    ++at;
  }
  return at;
}

}  // namespace

Extent extent_of_string_routine(const char* name) {
  const bool has_prefix = VG_(strncmp)(name, "__", 2) == 0;
  if (has_prefix) name += 2;
  for (const auto& [plain_name, extent, is_single] : string_routines) {
    const SizeT length = VG_(strlen)(plain_name);
    if (VG_(strncmp)(name, plain_name, length) != 0) continue;
    if (has_prefix && name[length] == '_' && is_version(name + length + 1)) return extent;
    if (is_arm64 && is_single && name[length] == '\0') return extent;
  }
  return Extent::none;
}

Count bytes_asked(Extent extent, const Arguments& arguments, Addr result) {
  constexpr Count wide = 4;
  const auto [first, second, length] = arguments;
  switch (extent) {
    case Extent::length_moved:
      return first == second ? 0 : length;
    case Extent::length_given:
      return length;
    case Extent::wide_length_given:
      return wide * length;
    case Extent::length_returned:
      return result;
    case Extent::span_of_set:
      return result + length_of(second);
    case Extent::wide_length_returned:
      return wide * result;
    case Extent::found_in_memory:
      return result != 0 ? result - first : length;
    case Extent::found_in_wide_memory:
      return result != 0 ? result - first : wide * length;
    case Extent::found_from_end:
      return result != 0 ? first + length - result : length;
    case Extent::found_in_string:
      return result != 0 ? result - first : length_of(first);
    case Extent::found_of_set:
      // Without a character to look for, it does not read the string.
      if (result == 0 && *bytes_at(second) == 0) return 0;
      return (result != 0 ? result - first : length_of(first)) + length_of(second);
    case Extent::whole_string:
      return length_of(first);
    // A byte that is copied, or that may match, costs more than one that is only passed.
    case Extent::found_last:
      return length_of(first) + (result != 0 ? result - first : 0);
    case Extent::joined_strings:
      return length_of(first) + length_of(second);
    case Extent::joined_start:
      return length_of(first) + length_of(second, length);
    case Extent::padded_string:
      return length + 2 * length_of(first, length);
    case Extent::equal_memory:
      return static_cast<int>(result) == 0 ? length : equal_bytes<false>(first, second, length);
    case Extent::equal_wide_memory:
      return equal_bytes<false>(first, second, wide * length);
    case Extent::equal_strings:
      return equal_bytes<true>(first, second, unlimited);
    case Extent::equal_starts:
      return equal_bytes<true>(first, second, length);
    case Extent::alike_strings:
      return alike_bytes(first, second, unlimited);
    case Extent::alike_starts:
      return alike_bytes(first, second, length);
    default:
      return 0;
  }
}

Count placement_of(Extent extent, const Arguments& arguments) {
  const bool has_second =
      extent != Extent::length_returned && extent != Extent::wide_length_returned;
  const Count offsets =
      (arguments[0] % page_bytes) * page_bytes + (has_second ? arguments[1] % page_bytes : 0);
  const Count hash = mixed(0, offsets + 1);
  return mixed(hash, 0);
}

bool has_large_set(Extent extent, const Arguments& arguments) {
  constexpr Count vector_bytes = 16;
  return (extent == Extent::found_of_set || extent == Extent::span_of_set) &&
         length_of(arguments[1], vector_bytes + 1) > vector_bytes;
}

}  // namespace tallygrind::tool
