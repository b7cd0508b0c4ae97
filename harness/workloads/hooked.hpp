#pragma once

#include <set>
#include <span>

#include "harness/workloads/kinds.hpp"

namespace tallygrind::detail {

/// A symbol of a harness that our preloaded hooks need.
struct Hook {
  /// What they call it.
  const char* key;
  /// For its mangled name.
  std::string_view glob;
  /// A function may have a variable's name within its own.
  bool is_variable = false;
};

/// A program that was built for another harness, which our preloaded library takes over.
class HookedProgram : public Workload {
 public:
  /// The cases of such programs are often slow, and 100 iterations under Valgrind would be too
  /// slow.
  static constexpr std::int64_t default_number = 10;

  bool can_serve() const override { return true; }
  /// The loop has no baseline that would cancel our hooks, so they are taken out.
  Repeat interpret(const Ended& ended) const override;

 protected:
  struct Listing {
    Outcome outcome;
    ChildStatus status;
  };

  explicit HookedProgram(Program program) : program_(std::move(program)) {}

  /// Looks through the program and its libraries, without running them. All the symbols but `main`
  /// have `scope` in their names. Throws if the program is static.
  void find_hooks(const char* installer, std::string_view scope, std::span<const Hook> hooks,
                  const Conditions& conditions);
  /// How many symbols were found for a key.
  std::size_t found(std::string_view key) const;
  /// Gives `job` the program and the hooks.
  void hook(Job& job) const;
  /// Runs a job natively in `Mode::list`. Throws if the hooks report an error, or it times out.
  Listing run_listing(Job job, const Conditions& conditions) const;

  const Program& program() const { return program_; }
  /// The program and its libraries.
  const std::set<std::string>& files() const { return files_; }

 private:
  Program program_;
  Records hooks_;
  std::set<std::string> files_;
};

/// The second case of a name gets "#2", and so on.
void number_duplicates(std::vector<Case>& cases);

}  // namespace tallygrind::detail
