#include "stats/causes/sources.hpp"

#include <utility>

#include "stats/profile/ownership.hpp"

namespace tallygrind::detail {

Sources::Sources(const Patch& changes, std::set<std::string> paths, Read read)
    : patch(changes), paths_(std::move(paths)), read_(std::move(read)) {
  for (std::uint32_t file = 0; file < patch.files().size(); ++file) {
    for (const std::size_t side : {0U, 1U}) {
      known_[side].emplace(patch.files()[file].paths[side], file);
    }
  }
}

std::optional<std::uint32_t> Sources::file_for(std::size_t side, std::string_view path) {
  for (std::string end = normal_path(std::string(path)); !end.empty();
       end.erase(0, std::min(end.find('/'), end.size() - 1) + 1)) {
    if (const auto known = known_[side].find(end); known != known_[side].end()) {
      return known->second;
    }
    if (!paths_.contains(end)) continue;
    const auto file = static_cast<std::uint32_t>(size());
    unchanged_paths_.push_back(end);
    unchanged_.emplace_back(end, read_(end));
    for (auto& known : known_) known.emplace(end, file);
    return file;
  }
  return std::nullopt;
}

const std::string& Sources::path(std::size_t side, std::uint32_t file) const {
  return is_changed(file) ? patch.files()[file].paths[side]
                          : unchanged_paths_[file - patch.files().size()];
}

const Outline& Sources::outline(std::size_t side, std::uint32_t file) const {
  return is_changed(file) ? patch.files()[file].side(side)
                          : unchanged_[file - patch.files().size()];
}

std::optional<Patch::Line> Sources::line_now(std::size_t side, Patch::Line line) const {
  return side == 1 || !is_changed(line.file) ? line : patch.find(line);
}

std::optional<Sources::Spot> Sources::spot_at(Patch::Line line) const {
  const std::optional<std::uint32_t> statement = outline(line.file).statement_at(line.line);
  return statement ? std::optional(Spot{line.file, *statement}) : std::nullopt;
}

std::optional<Sources::Spot> Sources::function_at(std::size_t side, Patch::Line line) const {
  if (const std::optional<Patch::Line> now = line_now(side, line)) {
    const std::optional<Spot> spot = spot_at(*now);
    const std::optional<std::uint32_t> head = spot ? (*this)[*spot].function : std::nullopt;
    return head ? std::optional(Spot{now->file, *head}) : std::nullopt;
  }
  // Any statement that is left of the function shows where it is.
  const Outline& before = patch.files()[line.file].before;
  const std::optional<std::uint32_t> statement = before.statement_at(line.line);
  const std::optional<std::uint32_t> head =
      statement ? before.statements[*statement].function : std::nullopt;
  for (std::uint32_t index = head.value_or(0); head && index < before.statements[*head].end;
       ++index) {
    if (const auto left = patch.find({line.file, before.statements[index].first_line})) {
      return function_at(1, *left);
    }
  }
  const std::optional<std::uint32_t> edit = head ? patch.edit_at(0, line) : std::nullopt;
  if (!edit) return std::nullopt;
  const LineRange replacement = patch.edits()[*edit].lines[1];
  return replacement.first == replacement.end ? std::nullopt
                                              : function_at(1, {line.file, replacement.end - 1});
}

}  // namespace tallygrind::detail
