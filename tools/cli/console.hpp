#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace tallygrind::cli {

/// To standard output. Throws if that fails, as on a full disk.
void print(std::string_view text);
/// To standard error, as it is.
void print_aside(std::string_view text);
/// "tallygrind: KIND: TEXT" to standard error.
void print_message(std::string_view kind, std::string_view text);

/// Of the terminal on standard output, or from COLUMNS; 0 if there is neither.
std::size_t output_width();
/// Whether that is a terminal, and NO_COLOR is not set.
bool output_takes_colour();

bool is_on_github();
/// For `ReportOptions::source_url`; empty outside a job of GitHub or GitLab.
std::string source_url_in_ci();

/// Shows the current step and how long it has taken, if standard error is a terminal.
class Progress {
 public:
  explicit Progress(bool wanted = true);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::string_view step);
  std::function<void(std::string_view)> callback() {
    return [this](std::string_view step) { show(step); };
  }

 private:
  void draw_until_done();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string step_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  bool done_ = false;
  std::thread drawer_;
};

}  // namespace tallygrind::cli
