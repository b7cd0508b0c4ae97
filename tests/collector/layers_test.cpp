#include <algorithm>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

namespace fs = std::filesystem;

/// By path from the top, the text of the C++ files under `folder`.
std::map<fs::path, std::string> sources_in(const std::string& folder) {
  std::map<fs::path, std::string> sources;
  for (const auto& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
    if (!detail::contains(".cpp.hpp.cu.cuh.h.", entry.path().extension().string() + ".") ||
        !entry.path().has_extension()) {
      continue;
    }
    sources[entry.path().lexically_relative(source_folder())] =
        detail::read_if_present(entry.path());
  }
  REQUIRE_FALSE(sources.empty());
  return sources;
}

/// Our own headers, by their paths from the top.
std::vector<fs::path> included_by(const std::string& text) {
  std::vector<fs::path> headers;
  for (std::string_view line : detail::split_lines(text)) {
    if (detail::consume(line, "#include \"")) headers.emplace_back(line.substr(0, line.find('"')));
    if (!detail::consume(line, "#include <tallygrind/")) continue;
    for (const fs::path layer : {"stats", "collector", "harness"}) {
      const fs::path header = layer / "include/tallygrind" / line.substr(0, line.find('>'));
      if (fs::exists(source_folder() / header)) headers.push_back(header);
    }
  }
  return headers;
}

TEST_CASE("the layers include each other only as the architecture page says") {
  const Words layers{"stats", "collector", "harness", "kernels", "tools", "tests"};
  for (auto layer = layers.begin(); *layer != "tests"; ++layer) {
    for (const auto& [path, text] : sources_in(*layer)) {
      for (const fs::path& header : included_by(text)) {
        CAPTURE(path, header);
        CHECK(std::ranges::find(layers, header.begin()->string()) <= layer);
        if (*layer == "kernels") {
          CHECK((*header.begin() == "kernels" || header.string().starts_with("harness/include/")));
        }
      }
    }
  }
}

/// A folder that is not listed has the place of the one that it is in.
void check_order(const std::string& layer, const Words& order) {
  const auto rank = [&](const fs::path& path) {
    fs::path folder = path.lexically_relative(layer);
    while (folder.has_parent_path() && std::ranges::count(order, folder.string()) == 0) {
      folder = folder.parent_path();
    }
    return std::ranges::find(order, folder.string()) - order.begin();
  };
  for (const auto& [path, text] : sources_in(layer)) {
    CAPTURE(path);
    CHECK(rank(path) < std::ssize(order));
    for (const fs::path& header : included_by(text)) {
      CAPTURE(header);
      if (*header.begin() == layer) CHECK(rank(header) <= rank(path));
    }
  }
}

TEST_CASE("each folder of stats uses only those before it") {
  check_order("stats", {"include", "text", "io", "time", "profile", "counts", "sass", "result",
                        "compare", "causes", "gate", "history", "report"});
}

TEST_CASE("each folder of collector uses only those before it") {
  check_order(
      "collector",
      {"include",   "protocol.hpp", "runtime",    "runtime/hooking", "runtime/preload", "cycles",
       "tool",      "system",       "processors", "compile",         "binaries",        "child",
       "git",       "cuda",         "clock",      "engine",          "runner",          "valgrind",
       "callgrind", "tally",        "engines"});
}

TEST_CASE("each folder of harness uses only those before it") {
  check_order("harness", {"include", "workloads", "snippet", "python", "timer", "suite",
                          "google_benchmark", "catch2", "command", "revisions"});
}

TEST_CASE("collector knows nothing of Python, and its build nothing of harness") {
  for (const auto& [path, text] : sources_in("collector")) {
    // That header has the released option `python_frames`, which only harness/ reads.
    if (path == "collector/include/tallygrind/options.hpp") continue;
    CAPTURE(path);
    for (const char* word : {"Python", "python", "PYTHON", "pytest"}) {
      CHECK_FALSE(detail::contains(text, word));
    }
  }
  CHECK_THAT(detail::read_if_present(source_folder() / "collector/CMakeLists.txt"),
             has("tallygrind_collector") && !has("harness"));
}

TEST_CASE("harness knows the engines only by their interface") {
  for (const auto& [path, text] : sources_in("harness")) {
    for (const fs::path& header : included_by(text)) {
      CAPTURE(path, header);
      for (const char* engine : {"collector/valgrind", "collector/callgrind", "collector/tally"}) {
        CHECK(header.parent_path() != engine);
      }
    }
  }
}

TEST_CASE("the command measures through the public headers") {
  for (const auto& [path, text] : sources_in("tools/cli")) {
    for (const fs::path& header : included_by(text)) {
      CAPTURE(path, header);
      CHECK_FALSE(header.string().starts_with("collector/runner/"));
      CHECK((*header.begin() != "harness" || header.string().starts_with("harness/include/")));
    }
  }
}

}  // namespace
}  // namespace tallygrind::test
