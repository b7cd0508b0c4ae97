#include "stats/io/embed.hpp"
#include "stats/report/html/data.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail::embedded {
std::string_view page_frame();
std::string_view page_style();
std::string_view elements_script();
std::string_view table_script();
std::string_view flame_script();
std::string_view charts_script();
std::string_view function_script();
std::string_view benchmark_script();
std::string_view main_script();
}  // namespace tallygrind::detail::embedded

TALLYGRIND_EMBED(page_frame, PAGE_FOLDER "/frame.html")
TALLYGRIND_EMBED(page_style, PAGE_FOLDER "/style.css")
TALLYGRIND_EMBED(elements_script, PAGE_FOLDER "/elements.js")
TALLYGRIND_EMBED(table_script, PAGE_FOLDER "/table.js")
TALLYGRIND_EMBED(flame_script, PAGE_FOLDER "/flame.js")
TALLYGRIND_EMBED(charts_script, PAGE_FOLDER "/charts.js")
TALLYGRIND_EMBED(function_script, PAGE_FOLDER "/function.js")
TALLYGRIND_EMBED(benchmark_script, PAGE_FOLDER "/benchmark.js")
TALLYGRIND_EMBED(main_script, PAGE_FOLDER "/main.js")

namespace tallygrind::detail {

std::string html_page(const Document& top, const std::vector<Subject>& subjects,
                      const ReportOptions& options) {
  std::string page = replace_all(embedded::page_frame(), "/* style.css */", embedded::page_style());
  page += data_elements(top, subjects, options) + "<script>\n'use strict';\n";
  for (const auto script :
       {embedded::elements_script, embedded::table_script, embedded::flame_script,
        embedded::charts_script, embedded::function_script, embedded::benchmark_script,
        embedded::main_script}) {
    page += script();
  }
  return page + "</script>\n";
}

}  // namespace tallygrind::detail
