#include "harness/catch2/passes.hpp"

#include <sys/wait.h>

#include "collector/child/failure.hpp"
#include "harness/catch2/records.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::catch2 {
namespace {

using namespace detail;

/// The reporter may first print headings, each ending in a rule.
std::string without_headings(std::string_view printed) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(printed)) {
    const bool is_rule = line.size() > 40 && line.find_first_not_of(".-") == std::string_view::npos;
    if (is_rule) lines.clear();
    if (!is_rule && !trim(line).empty()) lines.emplace_back(trim(line));
  }
  return join(lines, " ");
}

class Reader {
 public:
  std::vector<Pass> passes;

  void read(const std::string& key, const std::string& value) {
    if (key == test_key) {
      next_ = {.test = value, .twin = twins_[value]++};
      sections_.clear();
      has_ended_ = false;
    }
    if (key == protocol::tag_key) add_once(next_.tags, value);
    if (key == leftovers_key) next_.has_leftovers = true;
    if (key == section_key) enter(value);
    if (key == test_end_key) has_ended_ = true;
    if (key == death_key && !has_ended_) die(static_cast<int>(parse_integer(value).value_or(0)));
    if (sections_.empty()) return;
    if (key == benchmark_key) {
      passes.back().benchmarks.push_back(join(sections_, "/") + "/" + value);
    }
    if (key == assertion_key) add_once(messages_, without_headings(value));
    if (key == section_end_key) leave(value != "0");
  }

 private:
  void enter(const std::string& section) {
    if (sections_.empty()) {
      passes.push_back(next_);
      ++next_.number;
      messages_.clear();
    }
    // GIVEN, WHEN and THEN pad their names.
    sections_.emplace_back(trim(section));
    passes.back().path = join(sections_, "/");
  }

  void leave(bool has_failed) {
    sections_.pop_back();
    if (!sections_.empty() || !has_failed) return;
    constexpr std::size_t most_messages = 5;
    messages_.resize(std::min(messages_.size(), most_messages));
    passes.back().failure =
        messages_.empty() ? "an assertion of the test case failed." : join(messages_, "\n");
  }

  void die(int status) {
    if (sections_.empty()) enter(next_.test);
    passes.back().has_died = true;
    passes.back().failure = "the test case " +
                            how_it_ended({.exit_status = WEXITSTATUS(status),
                                          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0}) +
                            ".";
  }

  Pass next_;
  std::map<std::string, int> twins_;
  std::vector<std::string> sections_;
  std::vector<std::string> messages_;
  bool has_ended_ = false;
};

}  // namespace

std::vector<Pass> passes_in(const ChildStatus& status) {
  Reader reader;
  for (const auto& [key, value] : status.records()) reader.read(key, value);
  return std::move(reader.passes);
}

}  // namespace tallygrind::catch2
