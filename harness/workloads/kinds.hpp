#pragma once

#include <array>

#include "collector/runner/workload.hpp"
#include "collector/system/elf.hpp"

namespace tallygrind::detail {

struct Program {
  std::filesystem::path path;
  /// The user's.
  std::vector<std::string> arguments;
};

/// Gives null unless the file's contents show that it is of its kind, so that no other program is
/// ever run.
using OpenWorkload = std::unique_ptr<Workload>(const Program&, const ElfFile&);

OpenWorkload open_suite, open_google_benchmark, open_catch2;

/// What `run` was given for one workload.
struct Operands {
  std::vector<std::string> names;
  std::vector<std::string> arguments;
  /// An interpreter or a virtual environment; empty for the default.
  std::string python;
};

struct Kind {
  bool (*recognises)(const std::string& operand);
  std::unique_ptr<Workload> (*open)(const Operands&);
  /// One session of the interpreter takes all the operands of this kind.
  bool is_interpreted = false;
};

/// Null unless the operand is a program of that kind.
std::unique_ptr<Workload> open_compiled(OpenWorkload* open, const std::string& operand,
                                        const std::vector<std::string>& arguments);

template <OpenWorkload* Open>
inline constexpr Kind compiled_kind{
    [](const std::string& operand) { return open_compiled(Open, operand, {}) != nullptr; },
    [](const Operands& operands) {
      return open_compiled(Open, operands.names.at(0), operands.arguments);
    }};

/// It reads the clock to set a deadline, even where it will not wait.
inline constexpr const char* python_locking = "PyThread_acquire_lock*";

/// An asv.conf.json, or the folder that it is in.
bool is_for_asv(const std::string& operand);
std::unique_ptr<Workload> open_asv(const Operands& operands);

/// A folder, a Python file or the id of a test.
bool is_for_pytest(const std::string& operand);
/// The tests there that take a benchmark's fixture, or have its mark.
std::unique_ptr<Workload> open_pytest(const Operands& operands);

inline bool is_interpreted(const std::string& operand) {
  return is_for_asv(operand) || is_for_pytest(operand);
}

/// What `run` can measure, in the order of asking.
inline constexpr std::array kinds_of_workload{
    Kind{is_for_asv, open_asv, true}, Kind{is_for_pytest, open_pytest, true},
    compiled_kind<open_suite>, compiled_kind<open_google_benchmark>, compiled_kind<open_catch2>};

/// Whether there is no such program, file or test, of whatever kind.
bool is_absent(const std::string& operand);

/// Opens the workload of each operand, in order, and gives it with the name of its first. Throws
/// if an operand is of no kind.
std::vector<std::pair<std::string, std::unique_ptr<Workload>>> open_workloads(const Operands& all);

}  // namespace tallygrind::detail
