#include "collector/child/child.hpp"
#include "collector/child/failure.hpp"
#include "harness/workloads/kinds.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

void describe_case(Case& described, std::string_view key, const std::string& value) {
  Info& info = described.info;
  if (key == protocol::tag_key) info.tags.push_back(value);
  if (key == protocol::compiler_key) info.context["compiler"] = value;
  if (key == protocol::warning_key) info.warn(WarningCode::unoptimised, value);
  if (key == protocol::number_key) {
    described.number = parse_integer(value).value_or(described.number);
  }
  if (key != protocol::parameter_key) return;
  const auto& [name, text] = info.parameters.emplace_back(value.substr(0, value.find('=')),
                                                          value.substr(value.find('=') + 1));
  if (name != "threads") return;
  const std::int64_t threads = parse_integer(text).value_or(0);
  if (threads < 1 || threads > 4096) {
    throw Error(fmt::format("{}: the parameter \"threads\" must be from 1 to 4096.", info.name));
  }
  info.threads = static_cast<int>(threads);
}

class OwnSuite final : public Workload {
 public:
  explicit OwnSuite(Program program) : program_(std::move(program)) {}

  std::vector<Case> list(const Conditions& conditions) override {
    const Job job{.program = program_.path,
                  .arguments = program_.arguments,
                  .threads = conditions.threads,
                  .plan = {.mode = protocol::Mode::list}};
    const ChildStatus status = Child(job, conditions).finish();
    std::vector<Case> cases;
    for (const auto& [key, value] : status.records()) {
      if (key == protocol::case_key) {
        cases.push_back({this,
                         {.name = value, .threads = conditions.threads},
                         static_cast<std::uint32_t>(cases.size())});
      }
      if (!cases.empty()) describe_case(cases.back(), key, value);
    }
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
