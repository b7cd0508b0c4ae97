#include "collector/runner/loaded_programs.hpp"

#include <algorithm>

namespace tallygrind::detail {
namespace {

bool start_alike(const Job& one, const Job& other) {
  return one.program == other.program && one.arguments == other.arguments &&
         one.hooks == other.hooks && one.threads == other.threads &&
         one.recording == other.recording;
}

}  // namespace

LoadedProgram& LoadedPrograms::load(Engine& engine, const Job& job, const Conditions& conditions) {
  const std::filesystem::path folder = std::filesystem::current_path();
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.folder == folder && start_alike(entry.job, job);
  });
  if (found != entries_.end() && !job.uses_up_load && found->program->is_fresh()) {
    entries_.splice(entries_.begin(), entries_, found);
    return *found->program;
  }
  if (found != entries_.end()) entries_.erase(found);
  if (entries_.size() == most_) entries_.pop_back();
  return *entries_.emplace_front(Entry{job, folder, engine.load(job, conditions)}).program;
}

void LoadedPrograms::drop(const LoadedProgram* program) {
  entries_.remove_if([&](const Entry& entry) { return entry.program.get() == program; });
}

}  // namespace tallygrind::detail
