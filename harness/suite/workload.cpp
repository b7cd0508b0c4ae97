#include "collector/child/child.hpp"
#include "collector/child/failure.hpp"
#include "harness/workloads/kinds.hpp"
#include "harness/workloads/listing.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

void take_threads(Info& info) {
  for (const auto& [name, text] : info.parameters) {
    if (name != "threads") continue;
    const std::int64_t threads = parse_integer(text).value_or(0);
    if (threads < 1 || threads > 4096) {
      throw Error(fmt::format("{}: the parameter \"threads\" must be from 1 to 4096.", info.name));
    }
    info.threads = static_cast<int>(threads);
  }
}

class OwnSuite final : public Workload {
 public:
  explicit OwnSuite(Program program) : program_(std::move(program)) {}

  std::vector<Case> list(const Conditions& conditions) override {
    const Job job{.program = program_.path,
                  .arguments = program_.arguments,
                  .threads = conditions.threads,
                  .plan = {.mode = protocol::Mode::list}};
    std::vector<Case> cases =
        listed_cases(Child(job, conditions).finish(), {this, {.threads = conditions.threads}});
    for (Case& listed : cases) take_threads(listed.info);
    return cases;
  }

  void prepare(const Case& /*chosen*/, Job& job) const override {
    job.program = program_.path;
    job.arguments = program_.arguments;
  }
  bool can_serve() const override { return true; }

 private:
  Program program_;
};

}  // namespace

std::unique_ptr<Workload> open_suite(const Program& program, const ElfFile& elf) {
  if (!elf.has_constant(protocol::suite_signature)) return nullptr;
  return std::make_unique<OwnSuite>(program);
}

}  // namespace tallygrind::detail
