#include "harness/revisions/base_cache.hpp"

#include <algorithm>

#include "stats/io/input.hpp"
#include "stats/result/json.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// They change whenever a library or a header of the system is installed.
constexpr std::array package_records{"/etc/ld.so.cache", "/var/lib/dpkg/status",
                                     "/var/lib/rpm/rpmdb.sqlite"};

/// Adds `path` if it is a file, or else the files that `Iterator` finds in it.
template <typename Iterator>
void add_files(std::set<std::string>& files, const fs::path& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error)) files.insert(path);
  for (Iterator entry(path, fs::directory_options::skip_permission_denied, error);
       entry != Iterator(); entry.increment(error)) {
    if (entry->is_regular_file(error)) files.insert(entry->path());
  }
}

/// Such as "/opt/x" in "-I/opt/x".
std::vector<fs::path> absolute_paths_in(std::string_view text) {
  std::vector<fs::path> paths;
  for (std::string_view word : split(text, " \t\n;&|()<>'\"=:,")) {
    if (word.size() > 2 && word[0] == '-') word.remove_prefix(2);
    if (word.size() > 1 && word[0] == '/') paths.emplace_back(word);
  }
  return paths;
}

std::string listing_of(const std::set<std::string>& files) {
  return short_hash(join({files.begin(), files.end()}, "\n"));
}

}  // namespace

BaseCache::BaseCache(const Worktree& tree, const Recipe& recipe, const std::string& identity)
    : tree_(tree), named_files_(package_records.begin(), package_records.end()) {
  Environment environment = caller_environment();
  for (const char* name : {"_", "OLDPWD", "SHLVL", "COLUMNS", "LINES"}) environment.erase(name);
  // A file that comes or goes among these may change the counts too.
  std::set<std::string> listed{find_program(recipe.program)};
  for (const std::string_view folder : split(environment["PATH"], ":")) {
    if (folder[0] == '/') add_files<fs::directory_iterator>(listed, folder);
  }
  for (const std::string& word : recipe.measure) {
    for (const fs::path& data : tree.data_named_by(word)) {
      add_files<fs::recursive_directory_iterator>(listed, data);
    }
  }
  std::string build = replace_all(replace_all(recipe.build, "\"", ""), "~/", "$HOME/");
  for (const auto& [name, value] : environment) {
    const std::string folder = value + "/";
    for (const std::string& use : {fmt::format("${}/", name), fmt::format("${{{}}}/", name)}) {
      build = replace_all(build, use, folder);
    }
  }
  for (const fs::path& path : absolute_paths_in(build)) {
    if (tree.relocated(path) != path) continue;
    add_files<fs::recursive_directory_iterator>(named_files_, path);
  }
  std::string variables;
  for (const auto& [name, value] : environment) {
    variables += fmt::format("{}={}\n", name, value);
    for (const fs::path& path : absolute_paths_in(value)) named_files_.insert(path);
  }
  named_files_.insert(listed.begin(), listed.end());
  // The variables may hold secrets, and a key is saved as it is.
  key_ = quote_words({"base", identity, fs::current_path(), recipe.build,
                      quote_words(recipe.measure), short_hash(variables), listing_of(listed)});
}

std::optional<Base> BaseCache::find() const {
  const std::optional<std::string> entry = cache_.find(key_);
  if (!entry) return std::nullopt;
  const std::size_t end = entry->find('\0');
  std::vector<std::string> words = split_words(entry->substr(0, end));
  // That name stands for both the scratch folder and the tree in it.
  Input input("the cache",
              replace_all(entry->substr(end + 1), words.at(0), tree_.top().filename().string()));
  return Base{read_json(input), {words.begin() + 1, words.end()}};
}

void BaseCache::store(const Base& base) const {
  const auto is_sure = [](const Benchmark& benchmark) {
    return benchmark.status != Status::failed && !benchmark.time &&
           (!benchmark.counts || benchmark.counts->complete);
  };
  if (base.failure || !std::ranges::all_of(base.result.benchmarks, is_sure)) return;
  Inputs inputs;
  const std::string own_name = tree_.top().filename();
  const auto add_if_outside = [&](const std::string& path) {
    if (path.starts_with('/') && !contains(path, own_name) && !file_signature(path).empty()) {
      inputs.files.insert(path);
    }
  };
  for (const Benchmark& benchmark : base.result.benchmarks) {
    for (const CodeFile& file : benchmark.info.code_files) add_if_outside(file.path);
    if (benchmark.counts) std::ranges::for_each(benchmark.counts->profile.files, add_if_outside);
  }
  if (!inputs.older_than(started_)) return;
  for (const std::string& file : named_files_) {
    // One that was written meanwhile is an output, such as a log.
    if (!file_signature(file).empty() && Inputs{{file}}.older_than(started_)) {
      inputs.files.insert(file);
    }
  }
  std::vector<std::string> words{own_name};
  append(words, base.notes);
  cache_.store(key_, inputs, quote_words(words) + '\0' + to_json(base.result));
}

}  // namespace tallygrind::detail
