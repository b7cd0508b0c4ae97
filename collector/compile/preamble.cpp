#include "collector/compile/preamble.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <tallygrind/error.hpp>

#include "collector/system/interrupt.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr double least_heavy_seconds = 1.5;
// The cache's entry holds one of these, or else the signature of the precompiled file.
constexpr std::string_view seen_once = "seen";
constexpr std::string_view not_precompilable = "unfit";

}  // namespace

Preamble::Preamble(const BuildCache& cache, std::string key, std::string_view text, bool is_clang)
    : cache_(cache),
      key_(std::move(key)),
      text_(text),
      is_clang_(is_clang),
      header_(cache.attachment(key_, ".h")),
      compiled_(header_ + (is_clang ? ".pch" : ".gch")) {}

bool Preamble::is_separable(std::string_view text, const std::vector<std::string>& flags) {
  // The state that a pragma sets may end with the header, and forced includes must come first.
  const auto comes_first = [](const std::string& flag) {
    return flag.starts_with("-include") || flag.starts_with("--include") ||
           flag.starts_with("-imacros") || flag.starts_with("-fmodule") || flag.starts_with("-Wp,");
  };
  return !text.empty() && !contains(text, "pragma") && !contains(text, "_Pragma") &&
         std::ranges::none_of(flags, comes_first);
}

std::optional<Preamble::Precompiled> Preamble::precompiled(const Precompile& precompile) {
  Inputs inputs;
  const std::optional<std::string> state = cache_.find(key_, &inputs);
  is_known_ = state.has_value();
  if (!state || *state == not_precompilable) return std::nullopt;
  if (*state == file_signature(compiled_)) return with_inputs(std::move(inputs));
  const std::string partial = fmt::format("{}.{}", compiled_, ::getpid());
  std::optional<Precompiled> made;
  std::error_code ignored;
  try {
    // It stands if what follows fails, so that this is not tried for every edit.
    cache_.store(key_, inputs, not_precompilable);
    made = make(precompile, partial);
  } catch (const Interrupted&) {
    std::filesystem::remove(partial, ignored);
    cache_.store(key_, inputs, seen_once);
    throw;
  } catch (const Error&) {
    made.reset();  // The source is then compiled as text, which tells of any real fault.
  }
  std::filesystem::remove(partial, ignored);
  return made;
}

std::optional<Preamble::Precompiled> Preamble::make(const Precompile& precompile,
                                                    const std::string& partial) const {
  const timespec start = file_clock_now();
  replace_file(header_, text_);
  std::vector<std::string> flags;
  if (is_clang_) flags = {"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"};
  Inputs inputs = precompile(header_, partial, flags);
  inputs.files.erase(header_);
  std::error_code error;
  if (!inputs.older_than(start) ||
      !cache_.has_room_for(std::filesystem::file_size(partial, error))) {
    return std::nullopt;
  }
  std::filesystem::rename(partial, compiled_, error);
  if (error) return std::nullopt;
  cache_.store(key_, inputs, file_signature(compiled_));
  return with_inputs(std::move(inputs));
}

Preamble::Precompiled Preamble::with_inputs(Inputs inputs) const {
  if (is_clang_) return {{"-include-pch", compiled_}, std::move(inputs)};
  // After an error GCC would go on to instantiate all the templates, which takes most of the time.
  return {{"-include", header_, "-Wfatal-errors"}, std::move(inputs)};
}

void Preamble::note_compilation(double seconds, const Inputs& inputs) const {
  if (is_known_ || seconds < least_heavy_seconds) return;
  try {
    cache_.store(key_, inputs, seen_once);
  } catch (const Error&) {
    return;  // Storing the object fails next, and warns.
  }
}

}  // namespace tallygrind::detail
