// The program behind --load: `loader LIBRARY SYMBOL...` measures the first symbol that exists.

#include <dlfcn.h>
#include <link.h>
#include <tallygrind/loop.h>

#include <array>
#include <cstdio>

#include "collector/runtime/blocks.hpp"
#include "collector/runtime/job.hpp"

namespace {

void (*loaded_function)() = nullptr;

bool is_data(void* address) {
  Dl_info place{};
  void* entry = nullptr;
  if (dladdr1(address, &place, &entry, RTLD_DL_SYMENT) == 0) return true;
  return entry != nullptr && ELF64_ST_TYPE(static_cast<ElfW(Sym)*>(entry)->st_info) == STT_OBJECT;
}

[[noreturn]] void fail_with(const char* before, const char* detail, const char* after) {
  std::array<char, 8192> message{};
  static_cast<void>(std::snprintf(message.data(), message.size(), "%s%s%s", before, detail, after));
  tallygrind::runtime::fail(message.data());
}

}  // namespace

extern "C" void tallygrind_baseline() {
  TALLYGRIND_LOOP_BEGIN
  TALLYGRIND_LOOP_END
}

extern "C" void tallygrind_statement() {
  void (*const function)() = loaded_function;
  TALLYGRIND_LOOP_BEGIN
  function();
  TALLYGRIND_LOOP_END
}

int main(int argc, char** argv) {
  using namespace tallygrind::runtime;
  if (!has_job() || argc < 3) return 2;
  void* const library = dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL);
  if (library == nullptr) {
    fail_with("cannot load the library: ", dlerror(),
              ". Check its path, and LD_LIBRARY_PATH for what it needs");
  }
  void* address = nullptr;
  for (int i = 2; i < argc && address == nullptr; ++i) address = dlsym(library, argv[i]);
  if (address == nullptr || is_data(address)) {
    fail_with("the library exports no function \"", argv[2],
              "\". The symbol must be a visible `void f()`; `nm -DC --defined-only LIBRARY` lists "
              "the candidates");
  }
  loaded_function = reinterpret_cast<void (*)()>(address);
  measure_snippet(tallygrind_baseline, tallygrind_statement);
}
