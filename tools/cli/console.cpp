#include "tools/cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <tallygrind/error.hpp>

#include "stats/io/descriptor.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::cli {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t terminal_width(int descriptor) {
  winsize size{};
  return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + detail::errno_text());
  }
}

void print_aside(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void print_message(std::string_view kind, std::string_view text) {
  print_aside(
      detail::inert_in_logs(fmt::format("tallygrind: {}: {}", kind, detail::indented(text, ""))));
}

std::size_t output_width() {
  const std::int64_t columns = detail::parse_integer(variable("COLUMNS")).value_or(0);
  return columns > 0 ? static_cast<std::size_t>(columns) : terminal_width(STDOUT_FILENO);
}

bool output_takes_colour() {
  return ::isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

bool is_on_github() { return variable("GITHUB_ACTIONS") == "true"; }

std::string source_url_in_ci() {
  if (!variable("GITHUB_SERVER_URL").empty() && !variable("GITHUB_REPOSITORY").empty()) {
    return fmt::format("{}/{}/blob", variable("GITHUB_SERVER_URL"), variable("GITHUB_REPOSITORY"));
  }
  const std::string_view project = variable("CI_PROJECT_URL");
  return project.empty() ? "" : fmt::format("{}/-/blob", project);
}

Progress::Progress(bool wanted) {
  if (wanted && ::isatty(STDERR_FILENO) != 0 && variable("TERM") != "dumb") {
    drawer_ = std::thread(&Progress::draw_until_done, this);
  }
}

Progress::~Progress() {
  if (!drawer_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    done_ = true;
  }
  changed_.notify_one();
  drawer_.join();
  print_aside(erase_line);
}

void Progress::show(std::string_view step) {
  const std::scoped_lock lock(mutex_);
  step_ = step;
  changed_.notify_one();
}

void Progress::draw_until_done() {
  std::unique_lock lock(mutex_);
  while (!done_) {
    if (!step_.empty()) {
      const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(
          std::chrono::steady_clock::now() - started_);
      const std::string line = fmt::format("{} ({} s)", detail::printable(step_), elapsed.count());
      print_aside(fmt::format(
          "{}{}", erase_line,
          detail::abbreviate(line, std::max<std::size_t>(terminal_width(STDERR_FILENO), 40) - 1)));
    }
    changed_.wait_for(lock, std::chrono::seconds(1));
  }
}

}  // namespace tallygrind::cli
