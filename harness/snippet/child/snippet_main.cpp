#include "collector/runtime/blocks.hpp"
#include "collector/runtime/job.hpp"

// The generated source defines these.
extern "C" void tallygrind_baseline();
extern "C" void tallygrind_statement();

int main() {
  using namespace tallygrind::runtime;
  if (!has_job()) return 2;
  measure_snippet(tallygrind_baseline, tallygrind_statement);
}
