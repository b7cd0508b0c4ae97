#include "tests/collector/replay.hpp"

#include "collector/binaries/binaries.hpp"
#include "collector/callgrind/engine.hpp"
#include "collector/engines/engines.hpp"
#include "stats/io/files.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {

class Replay::Parent final : public detail::LoadedProgram {
 public:
  explicit Parent(Replay& replay) : replay_(replay) { ++replay.loads; }

  bool can_fork() const override { return replay_.can_fork; }
  bool is_fresh() override { return replay_.is_fresh; }
  void count(const std::vector<detail::Job>& jobs, int /*at_once*/,
             const detail::OnEnded& on_ended) override {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      ++replay_.forks;
      replay_.play(jobs[i], binaries_, [&](const detail::Ended& ended) { on_ended(i, ended); });
    }
  }

 private:
  Replay& replay_;
  detail::Binaries binaries_;
};

detail::Passes Replay::passes(const CallgrindOptions& options) const {
  return detail::both_engines()->passes(options);
}

void Replay::run(const detail::Job& job, const Conditions& /*conditions*/,
                 detail::Binaries& binaries,
                 const std::function<void(const detail::Ended&)>& on_ended) {
  ++new_processes;
  play(job, binaries, on_ended);
}

std::unique_ptr<detail::LoadedProgram> Replay::load(const detail::Job& /*job*/,
                                                    const Conditions& /*conditions*/) {
  return std::make_unique<Parent>(*this);
}

void Replay::play(const detail::Job& job, detail::Binaries& binaries,
                  const std::function<void(const detail::Ended&)>& on_ended) const {
  const Take take = script(job);
  const detail::Scratch scratch;
  detail::write_file(scratch.path() / protocol::status_file, take.record);
  const Conditions conditions;
  const auto profiles = detail::callgrind_profiles(
      {job, conditions, source_folder() / "tests/collector/recorded", take.nops, binaries});
  on_ended(
      {job, {.signal = take.signal}, detail::ChildStatus().read(scratch.path()), {}, 0, *profiles});
}

}  // namespace tallygrind::test
