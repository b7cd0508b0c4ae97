#include "collector/compile/cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <tallygrind/error.hpp>

#include "collector/system/process.hpp"
#include "stats/io/files.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t default_megabytes = 1024;
constexpr std::string_view entry_extension = ".build";

// An entry is a run of "<size>:<bytes>" fields.
void put(std::string& entry, std::string_view field) {
  entry.append(fmt::to_string(field.size())).append(":").append(field);
}

std::string_view take(std::string_view& entry) {
  const std::size_t colon = entry.find(':');
  const auto size = static_cast<std::size_t>(parse_integer(entry.substr(0, colon)).value_or(-1));
  if (colon == std::string_view::npos || size > entry.size() - colon - 1) return entry = {};
  const std::string_view field = entry.substr(colon + 1, size);
  entry.remove_prefix(colon + 1 + size);
  return field;
}

void put_set(std::string& entry, const std::set<std::string>& items) {
  std::string packed;
  for (const std::string& item : items) put(packed, item);
  put(entry, packed);
}

std::set<std::string> take_set(std::string_view& entry) {
  std::set<std::string> items;
  for (std::string_view packed = take(entry); !packed.empty();) items.emplace(take(packed));
  return items;
}

}  // namespace

BuildCache::BuildCache(const fs::path& root, std::uintmax_t max_bytes)
    : folder_(root / "builds"), max_bytes_(max_bytes) {}

BuildCache BuildCache::from_environment() {
  Environment environment = caller_environment();
  const std::string& limit = environment["TALLYGRIND_CACHE_MB"];
  const std::int64_t megabytes =
      limit.empty() ? default_megabytes : parse_integer(limit).value_or(-1);
  if (megabytes < 0 || megabytes > (std::int64_t{1} << 40U)) {
    throw UsageError(
        fmt::format("TALLYGRIND_CACHE_MB must be a whole number of MiB, not \"{}\".", limit));
  }
  const auto bytes = static_cast<std::uintmax_t>(megabytes) << 20U;
  if (const fs::path root = environment["TALLYGRIND_CACHE_DIR"]; !root.empty()) {
    return {root, bytes};
  }
  if (const fs::path root = environment["XDG_CACHE_HOME"]; root.is_absolute()) {
    return {root / "tallygrind", bytes};
  }
  if (const fs::path root = environment["HOME"]; root.is_absolute()) {
    return {root / ".cache/tallygrind", bytes};
  }
  return {};
}

fs::path BuildCache::attachment(const std::string& key, std::string_view suffix) const {
  return folder_ / short_hash(key).append(suffix);
}

std::optional<std::string> BuildCache::find(const std::string& key, Inputs* its_inputs) const {
  if (folder_.empty()) return std::nullopt;
  const fs::path path = attachment(key, entry_extension);
  const std::string bytes = read_if_present(path);
  std::string_view entry = bytes;
  const std::string_view checksum = take(entry);
  if (checksum != short_hash(entry) || take(entry) != key) return std::nullopt;
  const Inputs inputs{take_set(entry), take_set(entry), take_set(entry)};
  if (take(entry) != inputs.fingerprint()) return std::nullopt;
  if (its_inputs != nullptr) *its_inputs = inputs;
  ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return std::string(take(entry));
}

void BuildCache::store(const std::string& key, const Inputs& inputs,
                       std::string_view product) const {
  if (folder_.empty()) throw Error("neither HOME nor TALLYGRIND_CACHE_DIR is set");
  std::string body;
  put(body, key);
  put_set(body, inputs.files);
  put_set(body, inputs.folders);
  put_set(body, inputs.names);
  put(body, inputs.fingerprint());
  put(body, product);
  std::string entry;
  put(entry, short_hash(body));
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  replace_file(attachment(key, entry_extension), entry + body);
  evict();
}

void BuildCache::evict() const {
  struct Entry {
    fs::file_time_type used = fs::file_time_type::min();
    std::uintmax_t size = 0;
    std::vector<fs::path> files;
  };
  std::map<std::string, Entry> by_hash;
  std::error_code error;
  for (fs::directory_iterator file(folder_, error); file != fs::directory_iterator();
       file.increment(error)) {
    const std::string name = file->path().filename();
    const std::string hash = name.substr(0, name.find('.'));
    // Another process may evict the file while we look at it.
    const std::uintmax_t size = file->file_size(error);
    if (error || hash.size() != short_hash("").size() || hash == name) continue;
    Entry& entry = by_hash[hash];
    entry.used = std::max(entry.used, file->last_write_time(error));
    entry.size += size;
    entry.files.push_back(file->path());
  }
  std::vector<Entry> entries;
  entries.reserve(by_hash.size());
  for (auto& [hash, entry] : by_hash) entries.push_back(std::move(entry));
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uintmax_t kept = 0;
  for (const Entry& entry : entries) {
    if (kept + entry.size <= max_bytes_) {
      kept += entry.size;
      continue;
    }
    for (const fs::path& file : entry.files) fs::remove(file, error);
  }
}

}  // namespace tallygrind::detail
