#include "tools/cli/output.hpp"

#include "stats/io/files.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

Output::Output() { report_.width = output_width(); }

OptionGroup Output::options() {
  return {"Output",
          {{"-o,--output", "FILE", "Save the result, as JSON", into(file_)},
           {"--format", "FORMAT", "text (default) or json",
            one_of<Format>(report_.format, {{"text", Format::text}, {"json", Format::json}})},
           {"--top", "N", "How many functions to list (default 10)", into(report_.top)},
           {"--inclusive", "", "Order functions by inclusive cost", setting(report_.inclusive)},
           {"--event", "NAME", "List functions by this event, such as D1mr", into(report_.event)}}};
}

void Output::check_destination() const {
  if (!file_.empty()) detail::require_writable(file_);
}

void Output::deliver(const Result& result) const {
  // A failure to save should not lose the figures, nor one to print lose the file.
  std::exception_ptr failure;
  try {
    if (!file_.empty()) save(result, file_);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  print(report(result, report_));
  print_warnings(result);
  if (failure) std::rethrow_exception(failure);
}

void print_warnings(const Result& result) {
  for (const Benchmark& benchmark : result.benchmarks) {
    for (const std::string& warning : benchmark.info.warnings) {
      print_message("warning", result.benchmarks.size() == 1
                                   ? warning
                                   : fmt::format("{}: {}", benchmark.info.name, warning));
    }
  }
}

}  // namespace tallygrind::cli
