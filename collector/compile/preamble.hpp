#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "collector/compile/cache.hpp"

namespace tallygrind::detail {

/// The start of a source, which stays the same while the rest is edited. Precompiling costs more
/// than compiling, so it is done only for one that was slow and has come again, headers unchanged.
class Preamble {
 public:
  struct Precompiled {
    /// These stand for its text.
    std::vector<std::string> flags;
    Inputs inputs;
  };
  /// Compiles a header into a file, with some more flags.
  using Precompile = std::function<Inputs(const std::string& header, const std::string& output,
                                          const std::vector<std::string>& flags)>;

  Preamble(const BuildCache& cache, std::string key, std::string_view text, bool is_clang);

  /// Whether it is sure to compile to the same code apart from the rest.
  static bool is_separable(std::string_view text, const std::vector<std::string>& flags);

  std::optional<Precompiled> precompiled(const Precompile& precompile);
  /// Call it after compiling the whole source as text.
  void note_compilation(double seconds, const Inputs& inputs) const;
  /// Whether a file is one of those that the cache keeps for it.
  bool owns(const std::string& path) const { return path == header_ || path == compiled_; }

 private:
  std::optional<Precompiled> make(const Precompile& precompile, const std::string& partial) const;
  Precompiled with_inputs(Inputs inputs) const;

  const BuildCache& cache_;
  std::string key_;
  std::string_view text_;
  bool is_clang_;
  std::string header_;
  std::string compiled_;
  bool is_known_ = false;
};

}  // namespace tallygrind::detail
