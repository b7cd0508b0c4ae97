#include <tallygrind/comparison.hpp>
#include <tallygrind/report.hpp>

#include "tests/support/browser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

Benchmark sample_program(const std::string& name, const std::string& source, int first_line,
                         int hot) {
  return counted(
      name,
      fmt::format("fl={0}\nfn=main\n1 10\ncfn=hot\ncalls=2 1\n1 {2}\ncfn=cold\ncalls=1 1\n1 30\n"
                  "fn=hot\n{1} 20\n+1 {3}\nfn=cold\n1 30\n",
                  source, first_line, 20 + hot, hot));
}

TEST_CASE("the HTML report leads from the verdict to the changed line") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  const std::string source = sandbox.write(
      "a.cpp", "\xEF\xBB\xBF// one\r\n// two\r\nint hot() {\r\n  return a << b;\r\n}\r\n");
  const Result before{
      {costing("alpha", 100), sample_program("beta", source, 2, 40), costing("gamma", 50)}};
  Result after{{costing("alpha", 90), sample_program("beta", source, 3, 47),
                without_figures("gamma", Status::failed)}};
  CHECK_THAT(browse(gate_page(before, after), R"(
    see('first', document.body.innerText.split('\n')[0]);
    const names = () => texts('#overview td.name');
    see('order', names());
    withText('#overview th button', 'Benchmark').click();
    see('sorted', names());
    withText('#overview th button', 'Benchmark').click();
    see('reversed', names());
    press('/');
    see('focus', document.activeElement.ariaLabel);
    type('Search benchmarks', 'REGRESSED');
    see('found', names());
    withText('#overview td button', 'beta').click();
    see('open', document.activeElement.textContent);

    see('frames', texts('.frame'));
    all('.frame')[0].focus();
    for (const key of ['ArrowDown', 'ArrowDown']) press(key);
    see('reached', document.activeElement.ariaLabel);
    document.activeElement.click();
    see('zoomed', texts('.frame'));
    press('Escape');
    type('Search the flame graph', 'cold');
    see('matches', texts('.frame.matches') + withText('.hint', 'matches').textContent);

    see('callers', texts('#function .side-by-side td'));
    see('line', texts('.source tr:nth-child(4) td'));
    withText('#function td button', 'main').click();
    see('callees', texts('#function .side-by-side td.name'));)"),
             has("first=Gate FAILED: 1 failed, 1 regressed, 1 improved.\n") &&
                 has("order=gamma|beta|alpha\n") && has("sorted=alpha|beta|gamma\n") &&
                 has("reversed=gamma|beta|alpha\n") && has("focus=Search benchmarks\n") &&
                 has("found=beta\n") && has("open=beta\n") && has("frames=all|main|cold|▲ hot\n") &&
                 has("reached=60 → 67 (+7; its own code +7): hot. Its blame is +7\n") &&
                 has("zoomed=main|all|▲ hot\n") && has("matches=cold30 → 30 matches\n") &&
                 has("callers=+7|67|main\n") && has("line=+7|47|47|4|  return a << b;\n") &&
                 has("callees=hot|cold\n"));
}

TEST_CASE("names and source stay text in the HTML report") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  const std::string hostile =
      "</script><!--<script><img src=x onerror=window.ran=1>&amp;operator<<\"'";
  const std::string source = sandbox.write("a.cpp", hostile + "\n");
  const std::string secret = sandbox.write("secret.txt", "not for the report\n");
  Benchmark benchmark = counted(
      hostile, fmt::format("ob=<b>\nfl={}\nfn={}\n1 9\nfi={}\n1 5\n", source, hostile, secret));
  benchmark.info.context[hostile] = benchmark.info.stmt = hostile;
  const std::string page =
      report(Result{{benchmark, costing("other", 1)}}, {.format = Format::html});
  CHECK_THAT(page, !has("not for the report"));
  const std::string seen = browse(page, R"(
    for (const place of ['#overview td.name', 'h2', '.frame:last-child', '#function h3', '.source td:last-child']) {
      see('text', all(place)[0].textContent);
    }
    see('elements', all('img, b').length + (window.ran ?? 0));)");
  std::string expected;
  for (int place = 0; place < 5; ++place) expected += "text=" + hostile + "\n";
  CHECK_THAT(seen, has(expected + "elements=0\n"));
}

TEST_CASE("the HTML report has a heat map of a grid and the spread of times") {
  if (lacks_browser()) return;
  Result result;
  for (int cell = 0; cell < 6; ++cell) {
    Benchmark& benchmark =
        result.benchmarks.emplace_back(costing(fmt::format("copy/{}", cell), 10 + cell));
    benchmark.info.parameters = {{"from", std::to_string(cell / 2)},
                                 {"to", cell % 2 == 0 ? "a" : "b"}};
    benchmark.add(timed({1000.0 * (cell + 1), 1100.0 * (cell + 1), 1200.0 * (cell + 1)}));
  }
  CHECK_THAT(browse(report(result, {.format = Format::html}), R"(
    see('cells', texts('.heat td'));
    see('shades', new Set(all('.heat td').map(cell => getComputedStyle(cell).backgroundColor)).size);
    const figure = all('select[name=Figure]')[0];
    figure.value = 'Median time';
    figure.dispatchEvent(new Event('change'));
    all('.heat td button')[0].focus();
    for (const key of ['ArrowDown', 'ArrowRight']) press(key);
    document.activeElement.click();
    see('open', document.activeElement.textContent + ', ' + all('.heat td')[3].textContent);
    see('chart', all('.times')[0].ariaLabel + ', dots ' + all('.times circle').length);)"),
             has("cells=10|11|12|13|14|15\n") && has("shades=6\n") &&
                 has("open=copy/3, 4.4 µs\n") && has("chart=wall clock: median 4.4 µs, dots 3\n"));
}

TEST_CASE("every benchmark of any comparison opens in the HTML report") {
  if (lacks_browser()) return;
  Result before;
  Result after;
  for (unsigned seed = 0; seed < 24; ++seed) {
    Result result = random_result(seed);
    if (seed % 6 == 0) result = parse_result(report(result, {.format = Format::baseline}));
    for (Benchmark& benchmark : result.benchmarks) {
      benchmark.info.name += std::to_string(seed / 2);
      (seed % 2 == 0 ? before : after).benchmarks.push_back(benchmark);
    }
  }
  const std::string open_all = R"(
    for (const button of all('#overview td button')) {
      button.click();
      for (const frame of all('.frame').slice(0, 4)) frame.click();
      if (/NaN|undefined|Infinity/.test(all('main')[0].innerHTML)) see('broken', button.textContent);
    }
    see('many', all('#overview td button').length >= 36);)";
  CHECK_THAT(browse(gate_page(before, after), open_all), has("many=true"));
  CHECK_THAT(browse(gate_page({}, after), open_all), has("many=true"));
  CHECK_THAT(browse(report(after, {.format = Format::html}), open_all), has("many=true"));
  CHECK_THAT(browse(report(Result(), {.format = Format::html}), "see('title', texts('h1'));"),
             has("title=0 benchmarks"));
}

TEST_CASE("a new line above the others does not shift them in the HTML report") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  const std::string start =
      "fl=main.cpp\nfn=f\n1 1\nfi=" + sandbox.write("inlined.hpp", "one\ntwo\n") + "\n";
  CHECK_THAT(
      browse(gate_page({{counted("b", start + "2 5\n")}}, {{counted("b", start + "1 3\n2 5\n")}}),
             "see('lines', texts('.source td'));"),
      has("lines=+3|3|3|1|one||5|5|2|two\n"));
}

}  // namespace
}  // namespace tallygrind::test
