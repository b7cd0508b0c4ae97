// The library that is preloaded into programs that were not built with us: interpreters, and
// programs with a benchmark harness of their own.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "collector/runtime/blocks.hpp"
#include "collector/runtime/hooking/directions.hpp"
#include "collector/runtime/job.hpp"
#include "collector/runtime/pinning.hpp"

using namespace tallygrind;
using namespace tallygrind::runtime;

namespace {

using Main = int (*)(int, char**, char**);

Main real_main = nullptr;
int argument_count = 0;
char** arguments = nullptr;

void call_real_main() { std::exit(real_main(argument_count, arguments, environ)); }

int pinned_main(int argc, char** argv, char** /*envp*/) {
  if (const char* const installer = hooks().text(protocol::installer_key)) {
    reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, installer))();
  }
  argument_count = argc;
  arguments = argv;
  call_on_pinned_stack(call_real_main);
  return 1;
}

}  // namespace

extern "C" {

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): it replaces glibc's.
int __libc_start_main(Main main, int argc, char** argv, void* init, void* fini, void* loader_fini,
                      void* stack_end) {
  const auto next =
      reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  real_main = main;
  return next(has_job() ? pinned_main : main, argc, argv, init, fini, loader_fini, stack_end);
}
}
