#include "stats/io/embed.hpp"
#include "stats/report/history_report.hpp"
#include "stats/report/html/data.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail::embedded {
std::string_view page_frame();
std::string_view page_style();
std::string_view elements_script();
std::string_view table_script();
std::string_view diff_script();
std::string_view flame_script();
std::string_view charts_script();
std::string_view function_script();
std::string_view benchmark_script();
std::string_view main_script();
std::string_view sweeps_script();
std::string_view history_script();
}  // namespace tallygrind::detail::embedded

TALLYGRIND_EMBED(page_frame, PAGE_FOLDER "/frame.html")
TALLYGRIND_EMBED(page_style, PAGE_FOLDER "/style.css")
TALLYGRIND_EMBED(elements_script, PAGE_FOLDER "/elements.js")
TALLYGRIND_EMBED(table_script, PAGE_FOLDER "/table.js")
TALLYGRIND_EMBED(diff_script, PAGE_FOLDER "/diff.js")
TALLYGRIND_EMBED(flame_script, PAGE_FOLDER "/flame.js")
TALLYGRIND_EMBED(charts_script, PAGE_FOLDER "/charts.js")
TALLYGRIND_EMBED(function_script, PAGE_FOLDER "/function.js")
TALLYGRIND_EMBED(benchmark_script, PAGE_FOLDER "/benchmark.js")
TALLYGRIND_EMBED(sweeps_script, PAGE_FOLDER "/sweeps.js")
TALLYGRIND_EMBED(history_script, PAGE_FOLDER "/history.js")
TALLYGRIND_EMBED(main_script, PAGE_FOLDER "/main.js")

namespace tallygrind::detail {

namespace {

std::string page_with(const std::string& data, const std::vector<std::string_view>& scripts) {
  std::string page = replace_all(embedded::page_frame(), "/* style.css */", embedded::page_style());
  page += data + "<script>\n'use strict';\n";
  page.append(embedded::elements_script()).append(embedded::table_script());
  page += embedded::diff_script();
  for (const std::string_view script : scripts) page += script;
  return page + "</script>\n";
}

}  // namespace

std::string html_page(const Document& top, const Comparison& comparison,
                      const std::vector<Subject>& subjects, const std::vector<Sweep>& sweeps,
                      const ReportOptions& options) {
  using namespace embedded;
  return page_with(data_elements(top, comparison, subjects, sweeps, options),
                   {flame_script(), charts_script(), sweeps_script(), function_script(),
                    benchmark_script(), main_script()});
}

std::string history_page(const History& history) {
  return page_with(history_elements(history), {embedded::history_script()});
}

}  // namespace tallygrind::detail
