#pragma once

#include <list>

#include "collector/engine/engine.hpp"

namespace tallygrind::detail {

/// The few loaded programs that were used last.
class LoadedPrograms {
 public:
  explicit LoadedPrograms(std::size_t most) : most_(most) {}

  /// One that is fresh and was started as `job` would start it, or else a new one.
  LoadedProgram& load(Engine& engine, const Job& job, const Conditions& conditions);
  void drop(const LoadedProgram* program);

 private:
  struct Entry {
    Job job;
    std::filesystem::path folder;
    std::unique_ptr<LoadedProgram> program;
  };

  std::size_t most_;
  std::list<Entry> entries_;
};

}  // namespace tallygrind::detail
