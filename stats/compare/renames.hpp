#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// From the old name of a benchmark, or of a family of cases, to its new one.
using Renames = std::map<std::string, std::string>;

std::vector<std::string> benchmark_names(const Result& result);

/// `renamed` with each glob replaced by the one benchmark or family of `old_names` that it names.
/// The functions below take names as they stand.
Renames spelt_out(const Renames& renamed, const std::vector<std::string>& old_names);

std::string new_name(const std::string& name, const Renames& renamed);
/// The names that `name` gets in turn, if each renaming builds on the one before.
std::vector<std::string> later_names(std::string name, Renames renamed);
/// The names that lead to `name`.
std::vector<std::string> former_names(const std::string& name, const Renames& renamed);

/// `view` with all its renamings in `renamed`, and those of a configuration that lie between the
/// two results. Throws `UsageError` if one of `view.renamings` does not.
DiffOptions with_renames(DiffOptions view, const Result& before, const Result& after,
                         const Renames& configured = {});

}  // namespace tallygrind::detail
