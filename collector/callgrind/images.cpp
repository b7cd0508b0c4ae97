#include "collector/callgrind/images.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <utility>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// Of a name such as "out.PID.PART-THREAD", given its first word. Empty for any other name.
std::vector<int> numbers_in(const fs::path& path, std::string_view word) {
  const std::string name = path.filename();
  std::vector<int> numbers;
  for (const std::string_view field : split(name, ".-")) {
    if (all_digits(field)) numbers.push_back(static_cast<int>(parse_integer(field).value_or(0)));
  }
  return name.starts_with(std::string(word) + ".") ? numbers : std::vector<int>();
}

using Images = std::map<std::pair<int, int>, Image>;

/// Dumps are out.PID.PART-THREAD, and out.PID-THREAD at the end; or both without -THREAD.
void add_folder(Images& images, const fs::path& folder, int program) {
  std::map<std::array<int, 3>, fs::path> in_order;
  for (const auto& entry : fs::directory_iterator(folder)) {
    for (const int process : numbers_in(entry, "first")) {
      images[{program, process}].is_forked = false;
    }
    const std::vector<int> numbers = numbers_in(entry, "out");
    // That one is made empty at the start.
    if (numbers.empty() || (numbers.size() == 1 && entry.file_size() == 0)) continue;
    const bool names_thread = contains(entry.path().filename().string(), "-");
    const bool is_final = numbers.size() == (names_thread ? 2U : 1U);
    in_order[{numbers[0], is_final ? INT_MAX : numbers[1], names_thread ? numbers.back() : 1}] =
        entry;
  }
  for (const auto& [place, path] : in_order) {
    Image& image = images[{program, place[0]}];
    image.dumps.emplace_back(place[2], Dump::at(path));
    image.has_final_dump = place[1] == INT_MAX;
  }
}

}  // namespace

std::vector<Image> find_images(const std::filesystem::path& folder) {
  Images images;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (const auto log = numbers_in(entry, "log"); log.size() == 2) {
      images.try_emplace({log[1], log[0]});
    }
    if (const auto run = numbers_in(entry, "run"); run.size() == 1 && entry.is_directory()) {
      add_folder(images, entry, run[0]);
    }
  }
  std::map<int, Image*> latest;
  for (auto& [key, image] : images) {
    std::tie(image.program, image.process) = key;
    Image* const earlier = std::exchange(latest[image.process], &image);
    if (earlier != nullptr && !image.is_forked) earlier->is_replaced = true;
  }
  std::vector<Image> ordered;
  ordered.reserve(images.size());
  for (auto& [key, image] : images) ordered.push_back(std::move(image));
  std::ranges::stable_sort(ordered, {}, [](const Image& image) {
    return std::tuple(image.program, image.is_forked,
                      image.dumps.empty() ? 0 : image.dumps[0].second.from);
  });
  return ordered;
}

}  // namespace tallygrind::detail
