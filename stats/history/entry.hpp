#pragma once

#include <map>
#include <tallygrind/error.hpp>
#include <tallygrind/result.hpp>

/// The files on the history branch; docs/formats.md describes them.
namespace tallygrind::detail {

inline constexpr int history_version = 1;
inline constexpr const char* entries_folder = "commits";

/// What one job recorded for one commit.
struct HistoryEntry {
  /// The C library's routines together, per iteration. With it, most steps of layout can be told
  /// without reading profiles.
  struct Routines {
    /// A hash of all that was asked of them.
    std::uint64_t requests = 0;
    double work = 0;
    double cost = 0;
  };
  struct Figure {
    std::string name{};
    double per_iteration = 0;
    /// How far its repeats disagreed.
    double spread = 0;
    /// An index into `toolchains`.
    std::size_t toolchain = 0;
    /// The hash of a file with its functions. Commits that did not change them share that file.
    std::string profile{};
    std::optional<Routines> routines{};
  };
  /// The commit could not be built or measured.
  struct Skip {
    /// A hash of the commands that were tried.
    std::string recipe{};
    std::string reason{};
  };

  std::string commit{};
  /// Of two entries with the same benchmark, the later one stands.
  std::int64_t recorded_ms = 0;
  std::vector<Context> toolchains{};
  std::vector<Figure> figures{};
  std::optional<Skip> skip{};
  /// The digest of the carried files, if there were any.
  std::optional<std::string> carried{};

  /// Whether it makes an earlier entry of its commit useless.
  bool supersedes(const HistoryEntry& earlier) const;
};

/// By path.
using HistoryFiles = std::map<std::string, std::string>;

/// Takes the benchmarks with whole counts, and adds the files with their functions to `files`.
HistoryEntry entry_of(const Result& result, const std::string& commit, HistoryFiles& files);
void add_entry_file(const HistoryEntry& entry, HistoryFiles& files);

/// The entry comes from a later release.
class NewerEntry : public Error {
 public:
  using Error::Error;
};
/// Throws `Error` if it is damaged.
HistoryEntry parse_entry(std::string_view path, std::string_view text);
std::string commit_of_entry(std::string_view path);

/// Whether it is that of an entry or of a profile.
bool is_history_path(std::string_view path);
std::string profile_path(const std::string& hash);
Benchmark parse_profile(const std::string& hash, std::string_view text);

/// The conditions that move counts although the code is the same.
Context toolchain_of(const Benchmark& benchmark);
/// Such as "compiler g++ 12 became g++ 13"; empty if they agree.
std::string toolchain_change(const Context& before, const Context& after);

}  // namespace tallygrind::detail
