#ifdef TALLYGRIND_CATCH_3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

#include "tests/support/locations.hpp"

int main(int argc, char** argv) {
  // Tests must neither use nor fill the developer's own cache.
  ::setenv("TALLYGRIND_CACHE_DIR", (tallygrind::test::build_folder() / "test-cache").c_str(), 1);
  ::setenv("TALLYGRIND_CACHE_MB", "64", 1);
  ::unsetenv("COLUMNS");
  return Catch::Session().run(argc, argv);
}
