#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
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
    bool operator==(const Function&) const = default;
  };

  std::vector<std::string> events{};
  std::vector<std::string> objects{};  ///< File names without their folders; "" when unknown.
  std::vector<std::string> files{};    ///< Source paths; "" when unknown.
  std::vector<Function> functions{};   ///< Costliest first.
  /// False when the source records no calls: `inclusive` then only repeats `self`.
  bool has_calls = true;

  /// The sum of all self costs.
  Costs total() const;
  std::optional<std::size_t> find_event(std::string_view name) const;
  bool operator==(const Profile&) const = default;
};

/// Reads a callgrind.out or cachegrind.out file, all parts summed. Throws `Error` if the file is
/// damaged, truncated or something else.
Profile read_profile(const std::filesystem::path& path);

}  // namespace tallygrind
