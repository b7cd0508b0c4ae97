#include "collector/tool/symbols.hpp"

#include <array>

namespace tallygrind::tool {
namespace {

constinit Table<Object> objects;
constinit Table<Function> functions;

const char* suffix_for_section(Addr address) {
  switch (VG_(DebugInfo_sect_kind)(nullptr, address)) {
    case Vg_SectData:
      return " [Data]";
    case Vg_SectBSS:
      return " [BSS]";
    case Vg_SectGOT:
      return " [GOT]";
    default:
      return "";
  }
}

SizeT stem_length(const char* name) {
  const char* end = VG_(strstr)(name, " [clone .cold");
  if (end == nullptr) end = VG_(strstr)(name, ".cold");
  return end == nullptr ? VG_(strlen)(name) : static_cast<SizeT>(end - name);
}

}  // namespace

Object* object_at(Addr address) {
  const DebugInfo* const info = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address);
  if (info == nullptr) return nullptr;
  const char* const path = VG_(DebugInfo_get_filename)(info);
  const auto bias = static_cast<Addr>(VG_(DebugInfo_get_text_bias)(info));
  return &objects.find(
      mixed(0, bias),
      [&](const Object& known) { return known.bias == bias && VG_(strcmp)(known.path, path) == 0; },
      [&] { return Object{VG_(strdup)("tally.path", path), bias}; });
}

bool is_stub_at(Addr address, const Object* object) {
  return object == nullptr && VG_(DebugInfo_sect_kind)(nullptr, address) == Vg_SectPLT;
}

bool is_entry_at(Addr address) {
  const char* name = nullptr;
  return VG_(get_fnname_if_entry)(VG_(current_DiEpoch)(), address, &name) != 0;
}

Function& function_at(Addr address, Object* object) {
  const char* name = nullptr;
  const bool has_symbol = VG_(get_fnname)(VG_(current_DiEpoch)(), address, &name) != 0;
  std::array<char, 32> made_up{};
  if (!has_symbol) {
    VG_(sprintf)(made_up.data(), "%#016lx%s", address - (object == nullptr ? 0 : object->bias),
                 object == nullptr ? suffix_for_section(address) : "");
    name = made_up.data();
  }
  return functions.find(
      mixed(hash_of(object), hash_of_text(name)),
      [&](const Function& known) {
        return known.object == object && VG_(strcmp)(known.name, name) == 0;
      },
      [&] {
        return Function{VG_(strdup)("tally.name", name), object, address, has_symbol,
                        has_symbol ? role_of(name, object == nullptr ? "" : object->path) : Role()};
      });
}

bool are_parts_of_one(const Function& first, const Function& second) {
  const SizeT length = stem_length(first.name);
  return length == stem_length(second.name) && VG_(strncmp)(first.name, second.name, length) == 0;
}

}  // namespace tallygrind::tool
