#include "collector/runtime/hooking/foreign_library.hpp"

#include <array>
#include <cstdio>

#include "collector/runtime/job.hpp"

namespace tallygrind::runtime {

void ForeignLibrary::refuse(const char* part) const {
  static std::array<char, 512> message;
  const char* const number = version();
  static_cast<void>(std::snprintf(
      message.data(), message.size(),
      "its %s%s%s differs in %s from the versions that tallygrind knows, so a count could be "
      "wrong. Use an earlier %s, or a later tallygrind.",
      name, *number == '\0' ? "" : " ", number, part, name));
  fail(message.data());
}

ForeignLibrary::RefuseOnCrash::RefuseOnCrash(const ForeignLibrary& library, const char* part) {
  static const ForeignLibrary* probed_library;
  static const char* probed_part;
  probed_library = &library;
  probed_part = part;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { probed_library->refuse(probed_part); };
  ::sigaction(SIGSEGV, &action, &earlier_);
}

}  // namespace tallygrind::runtime
