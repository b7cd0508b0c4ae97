#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tallygrind/costs.hpp>
#include <vector>

namespace tallygrind {

/// Costs by function, call and source line: what a callgrind.out file says, decompressed.
struct Profile {
  struct Line {
    std::uint32_t file = 0;    ///< Index into `files`.
    std::uint32_t number = 0;  ///< 0 when unknown.
    Costs self{};
    bool operator==(const Line&) const = default;
  };

  struct Call {
    std::uint32_t callee = 0;  ///< Index into `functions`.
    std::int64_t count = 0;    ///< 0 for a call that began before collection did.
    Costs inclusive{};
    bool operator==(const Call&) const = default;
  };

  /// A line of a function, or of one that was inlined into it. Within system headers only the
  /// outermost inlined function is kept, without its lines.
  struct Frame {
    /// Index into `frames`, always a lower one: the place that this function was inlined at.
    std::optional<std::uint32_t> outer{};
    std::uint32_t name = 0;  ///< Index into `inlined_names`, if there is an `outer`.
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    bool is_own = false;  ///< The user's code, as opposed to a system header's.
    auto operator<=>(const Frame&) const = default;
  };

  /// The self cost at a frame, or the calls made there.
  struct Site {
    std::uint32_t frame = 0;
    std::optional<std::uint32_t> callee{};
    std::int64_t count = 0;
    Costs cost{};
    bool operator==(const Site&) const = default;
  };

  /// What a source file said when it was measured, so that lines can be matched after an edit.
  struct Source {
    std::uint32_t file = 0;
    std::string digest{};
    /// A hash of each line of the functions that ran, by line number. 0 for one without code.
    std::map<std::uint32_t, std::uint16_t> lines{};
    /// Only of code that is in no file, such as "<stmt>".
    std::string text{};
    bool operator==(const Source&) const = default;
  };

  struct Instruction {
    std::uint64_t address = 0;  ///< Within its object.
    std::string text{};
    Line line{};
    bool operator==(const Instruction&) const = default;
  };

  /// A name within an object. Suffixes such as `'2` and `.isra.0` are kept.
  struct Function {
    std::string name{};
    std::uint32_t object = 0;  ///< Index into `objects`.
    std::uint32_t file = 0;    ///< Index into `files`: where the function is defined.
    Costs self{};
    /// Exact, except within mutual recursion, where it is the cost of the whole cycle at most.
    Costs inclusive{};
    std::int64_t calls = 0;  ///< How often it was called.
    std::vector<Call> callees{};
    std::vector<Line> lines{};
    /// Empty if none of its code is the user's own, or nothing more is known than `lines`.
    std::vector<Site> sites{};
    /// What a baseline file keeps of them: the first event's cost, calls included, by line hash.
    std::map<std::uint16_t, Cost> cost_by_text{};
    /// By address. Kept for the costliest functions, where cycles were estimated.
    std::vector<Instruction> instructions{};
    bool operator==(const Function&) const = default;
  };

  std::vector<std::string> events{};
  std::vector<std::string> objects{};  ///< File names without their folders; "" when unknown.
  std::vector<std::string> files{};    ///< Source paths; "" when unknown.
  std::vector<Function> functions{};   ///< Costliest first.
  /// False when the source records no calls: `inclusive` then only repeats `self`.
  bool has_calls = true;
  std::vector<Frame> frames{};
  std::vector<std::string> inlined_names{};
  std::vector<Source> sources{};
  /// Those of `objects` that lay in the system's folders, without their versions.
  std::set<std::string> system_objects{};
  /// Whether `frames` came from debug information, and so tell of inlining.
  bool knows_inlining = false;

  /// The sum of all self costs.
  Costs total() const;
  std::optional<std::size_t> find_event(std::string_view name) const;
  bool operator==(const Profile&) const = default;
};

/// Reads a callgrind.out or cachegrind.out file, all parts summed. Throws `Error` if the file is
/// damaged, truncated or something else.
Profile read_profile(const std::filesystem::path& path);

}  // namespace tallygrind
