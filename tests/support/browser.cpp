#include "tests/support/browser.hpp"

#include <unistd.h>

#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/io/files.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {

std::string browse(const std::string& page, const std::string& script, const std::string& address) {
  const Sandbox sandbox;
  const std::string file = sandbox.write(
      "report.html", page + "<script>function run() {" + script + "}\n" +
                         detail::read_if_present(source_folder() / "tests/tools/html_driver.js") +
                         "</script>");
  Words words = detail::split_words(
      "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
      "--disable-background-networking --disable-component-update --user-data-dir=browser "
      "--dump-dom");
  if (::geteuid() == 0) words.emplace_back("--no-sandbox");
  words.push_back("file://" + file + address);
  const std::string dom = sandbox.must_run(words);
  const std::size_t start = dom.rfind("<body>[[") + 8;
  std::string seen;
  for (std::size_t at = start; at < dom.rfind("]]</body>"); ++at) {
    seen +=
        dom[at] == '%' ? static_cast<char>(std::stoi(dom.substr(at + 1, 2), nullptr, 16)) : dom[at];
    if (dom[at] == '%') at += 2;
  }
  REQUIRE_THAT(seen, has("requests=0") && !has("broken="));
  return seen;
}

bool lacks_browser() {
  const bool lacks = detail::find_program("chromium").empty();
  if (lacks) WARN("SKIPPED: there is no chromium.");
  return lacks;
}

std::string gate_page(const Result& before, const Result& after) {
  return report(check(before, after), before, after, {.format = Format::html});
}

}  // namespace tallygrind::test
