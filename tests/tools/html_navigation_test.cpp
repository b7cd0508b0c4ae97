#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "tests/support/browser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

/// `main` calls 40 helpers, and on its last line `malloc`, as often as `times` says.
Benchmark allocating(const std::string& name, const std::string& source, int times) {
  std::string text = fmt::format("ob=app\nfl={}\nfn=main\n1 {}\n", source, 100 + times);
  for (int i = 0; i < 40; ++i) text += fmt::format("cfn=helper{}\ncalls=1 1\n1 {}\n", i, 10 + i);
  text += fmt::format("cob=libc.so.6\ncfn=malloc\ncalls={} 1\n1 {}\n", times, 500 * times);
  for (int i = 0; i < 40; ++i) text += fmt::format("fn=helper{}\n1 {}\n", i, 10 + i);
  return counted(name,
                 text + fmt::format("ob=libc.so.6\nfl=malloc.c\nfn=malloc\n1 {}\n", 500 * times));
}

std::string allocating_page(const Sandbox& sandbox) {
  const std::string source = sandbox.write("a.cpp", "int main() {}\n");
  return gate_page({{allocating("a & b", source, 1), allocating("worst", source, 1)}},
                   {{allocating("a & b", source, 2), allocating("worst", source, 4)}});
}

TEST_CASE("the HTML report opens on the blamed line, with one figure for its function") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  const auto count = [&](const char* word) {
    return Result{{sandbox.measure(
        {"count", "work(text);", "--setup", "const std::string text(40, 'x');", "--global-setup",
         fmt::format(
             "#include <string>\n[[gnu::noinline]] void work(const std::string& text) {{\n{}\n"
             "tallygrind::keep({});\n}}",
             nops(3), word)})}};
  };
  const Result before = count("text");
  const Result after = count("std::string(text)");
  const std::string figure =
      fmt::format("{:+}", diff(before, after).benchmarks[0].blame.at(0).delta);
  CHECK_THAT(browse(gate_page(before, after), R"(
    see('open', texts('#function h3'));
    see('line', texts('.source .blamed td.hint') + texts('.source .blamed td:last-child'));
    see('row', texts('tr[aria-current] td:first-child'));
    see('frame', all('.frame.blamed')[0].ariaLabel.split('. ').pop());
    see('verdict', texts('#verdict li'));)"),
             has("open=work(std::string const&)\n") &&
                 has("line=* 4tallygrind::keep(std::string(text));\n") &&
                 has("row=" + figure + "\n") && has("frame=Its blame is " + figure + "\n") &&
                 has("verdict=" + figure + " (") && has("FAIL work(text);"));
}

TEST_CASE("colour in the HTML report is scaled across a function's files") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  const auto side = [&](int small, int large) {
    return Result{
        {counted("b", fmt::format("fl={}\nfn=f\n1 {}\nfi={}\n1 {}\n", sandbox.write("a.cpp", "a\n"),
                                  small, sandbox.write("b.hpp", "b\n"), large))}};
  };
  CHECK_THAT(browse(gate_page(side(1, 1), side(4, 507)), R"(
    see('tints', all('.source td:last-child').map(cell => cell.textContent + cell.getAttribute('style').match(/\d+%/)));)"),
             has("tints=b100%,a1%\n"));
}

TEST_CASE("a link to the HTML report names a benchmark and a function") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  const std::string page = allocating_page(sandbox);
  const std::string where = R"(
    see('open', [texts('#benchmark h2'), texts('#function h3'), texts('#notice')].join(';'));
    see('visible', isInView(all('#function h3')[0]));)";
  CHECK_THAT(browse(page, where, "#benchmark=a+%26+b&function=helper7"),
             has("open=a & b;helper7;\n") && has("visible=true\n"));
  CHECK_THAT(browse(page, where, "#benchmark=gone"),
             has("open=worst;main;This report has no benchmark \"gone\".\n"));
  CHECK_THAT(browse(page, where, "#benchmark=worst&function=gone"),
             has("open=worst;main;\"worst\" has no function \"gone\" in this report.\n"));
  CHECK_THAT(browse(page, R"(
    withText('#function td button', 'helper7').click();
    const address = location.hash;
    see('address', address);
    const frame = withText('.frame', 'malloc');
    frame.scrollIntoView({block: 'center'});
    const {top} = all('.flame')[0].getBoundingClientRect();
    frame.dispatchEvent(new MouseEvent('click', {detail: 1}));
    see('clicked', texts('#function h3') + texts('.frame'));
    see('moved', all('.flame')[0].getBoundingClientRect().top - top);
    all('.frame')[0].dispatchEvent(new MouseEvent('mouseenter'));
    see('status', texts('.status').split(': ').pop());
    returnTo(address);
    see('back', texts('#function h3') + (all('.frame').length > 40));)"),
             has("address=#benchmark=worst&function=helper7&object=app\n") &&
                 has("clicked=malloc▲ main|all|▲ malloc\n") && has("moved=0\n") &&
                 has("status=malloc\n") && has("back=helper7true\n"));
}

TEST_CASE("the tables of the HTML report sort, search and follow the keys") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  CHECK_THAT(browse(allocating_page(sandbox), R"(
    const scroller = all('#benchmark .sortable')[0].parentNode;
    scroller.scrollTop = 200;
    withText('#benchmark th button', 'Function').click();
    see('sorted', scroller.scrollTop + ' ' + texts('#benchmark .sortable td.name').slice(0, 23));
    all('#function .side-by-side td button').at(-1).focus();
    let hidden = 0;
    for (let step = 0; step < 30; ++step) {
      press('ArrowUp');
      const heading = document.activeElement.closest('table').querySelector('th').getBoundingClientRect();
      hidden += document.activeElement.getBoundingClientRect().top < heading.bottom;
    }
    see('keys', document.activeElement.textContent + ', hidden ' + hidden);)"),
             has("sorted=0 helper0|helper1|helper2\n") && has("keys=helper30, hidden 0\n"));
  const std::string name = "f(std::map<" + std::string(200, 'k') + ">)";
  CHECK_THAT(browse(report(Result{{counted("b", "fn=" + name + "\n1 9\nfn=g\n1 5\n")}},
                           {.format = Format::html}),
                    R"js(
    type('Search functions', 'map<...>');
    type('Search the flame graph', 'map<...>');
    see('found', texts('.sortable td.name') + texts('.frame.matches'));)js"),
             has("found=f(std::map<...>)f(std::map<...>)\n"));
}

TEST_CASE("at 420 pixels the HTML report shows each change without scrolling sideways") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  CHECK_THAT(browse(allocating_page(sandbox), R"(
    const narrow = inFrameOfWidth(420);
    const changes = [...narrow.querySelectorAll('td.number')].filter(cell => cell.textContent.startsWith('+') && cell.offsetParent);
    see('many', changes.length > 8);
    see('beyond', changes.filter(cell => cell.getBoundingClientRect().right > 420).length);
    see('page', narrow.documentElement.scrollWidth <= 420);)"),
             has("many=true\n") && has("beyond=0\n") && has("page=true\n"));
}

TEST_CASE("the HTML report opens on the priced diff, which leads to a benchmark and back") {
  if (lacks_browser()) return;
  const Result before{{costing("cheap", 100), costing("dear", 100)}};
  const Result after{{costing("cheap", 101), costing("dear", 150)}};
  Comparison comparison = check(before, after);
  comparison.causes = {{.edit = {"a.h", 3, "n = 100;", "n = <b>;\nmore();", 3, 2, true, {"above"}},
                        .benchmarks = {{"cheap", 1}, {"dear", 50}}}};
  comparison.other_edits = {{"b.h", 1, "x", "y", 1, 1}};
  CHECK_THAT(browse(report(comparison, before, after, {.format = Format::html}), R"(
    see('margin', texts('.margin li'));
    const [old, now] = all('.cause .side');
    see('beside', old.getBoundingClientRect().right <= now.getBoundingClientRect().left && isInView(now));
    see('sides', texts('.cause .side tr') + all('b').length);
    see('others', texts('.diff > details > summary'));
    withText('.margin button', 'cheap').click();
    see('open', document.activeElement.textContent + '; ' + texts('.verdict'));
    withText('.margin button', 'dear').click();
    see('why', texts('#benchmark li').split('|').slice(0, 2).map(text => text.slice(0, 31)));
    withText('#benchmark li button', 'a.h:3').click();
    see('back', document.activeElement.className + isInView(document.activeElement));)"),
             has("margin=+50 (+50%) in ✗ dear|+1 (+1%) in cheap\n") && has("beside=true\n") &&
                 has("sides=1above|2−n = 100;| |2above|3+n = <b>;|4+more();0\n") &&
                 has("others=1 other edit, with no price found\n") &&
                 has("open=cheap; Verdict: rose within the limit.\n") &&
                 has("why=FAIL Instructions rose from 100,Likely cause: a.h:3 costs +50.\n") &&
                 has("back=causetrue\n"));
}

TEST_CASE("a result's page opens on the user's own code") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  const std::string fill =
      "#include <map>\n[[gnu::noinline]] void fill(std::map<int, int>& m) { m[m.size()] = 1; }";
  const Result result{{sandbox.measure(
      {"count", "fill(m);", "--setup", "std::map<int, int> m;", "--global-setup", fill})}};
  CHECK_THAT(
      browse(report(result, {.format = Format::html}), "see('open', texts('#function h3'));"),
      has("open=fill(std::map"));
}

TEST_CASE("a table of the HTML report says that it has more rows") {
  if (lacks_browser()) return;
  const Sandbox sandbox;
  CHECK_THAT(browse(allocating_page(sandbox), R"(
    const hidden = () => all('.scroller').filter(box => box.scrollHeight > box.clientHeight + 1);
    see('signs', hidden().map(box => !box.nextSibling.hidden && box.nextSibling.textContent));
    for (const box of hidden()) box.nextSibling.click();
    see('left', hidden().length);)"),
             has("signs=▾ Show all 42 rows,▾ Show all 41 rows\n") && has("left=0\n"));
}

TEST_CASE("a chart keeps the size of its text at 420 pixels") {
  if (lacks_browser()) return;
  Benchmark benchmark = costing("b", 1);
  benchmark.add(timed({1000, 1100, 1200}));
  CHECK_THAT(browse(report(Result{{benchmark}}, {.format = Format::html}), R"(
    const boxes = [...inFrameOfWidth(420).querySelectorAll('.times text')].map(text => text.getBoundingClientRect());
    see('readable', boxes.filter(({height, left, right}) => height >= 11 && left >= 0 && right <= 420).length);)"),
             has("readable=4\n"));
}

TEST_CASE("the flame graph rounds its estimates") {
  if (lacks_browser()) return;
  const Result result{{counted(
      "b",
      "fn=a\n1 1\ncfn=shared\ncalls=1 1\n1 1000\nfn=b\n1 1\ncfn=shared\ncalls=1 1\n1 2000\n"
      "fn=shared\n1 2000\ncfn=leaf\ncalls=1 1\n1 1000\nfn=leaf\n1 1000\n")}};
  CHECK_THAT(browse(report(result, {.format = Format::html}),
                    "see('leaf', withText('.frame', 'leaf').ariaLabel);"),
             has("leaf=≈ 333 (11.1%): leaf\n"));
}

TEST_CASE("the heat map starts on the parameters that most cases have") {
  if (lacks_browser()) return;
  Result result;
  for (int i = 0; i < 11; ++i) {
    Benchmark& benchmark =
        result.benchmarks.emplace_back(costing(fmt::format("b/{}", i), Cost{10} * (i + 1)));
    benchmark.info.parameters = {{"rare", std::to_string(i)}};
    if (i < 6) {
      benchmark.info.parameters = {{"m", std::to_string(i / 2)}, {"n", std::to_string(i % 2)}};
    }
  }
  CHECK_THAT(
      browse(
          report(result, {.format = Format::html}),
          "see('corner', all('.heat th')[0].textContent); see('legend', texts('.legend .key'));"),
      has("corner=m \\ n\n") && has("legend=10|24.49|60\n"));
  for (Benchmark& benchmark : result.benchmarks) {
    benchmark.info.name =
        benchmark.info.name.back() % 2 == 0 ? "even/" + benchmark.info.name : benchmark.info.name;
    if (benchmark.info.parameters.size() == 1) {
      benchmark.info.parameters = {{"m", benchmark.info.name}};
    }
  }
  CHECK_THAT(browse(report(result, {.format = Format::html}),
                    "see('of', texts('select[name=Of] option'));"),
             has("of=") && has("cases with no other parameter") && has("n=0"));
}

}  // namespace
}  // namespace tallygrind::test
