// The verdict, the table of benchmarks, and which of them is open.

function benchmarkColumns(benchmarks, isComparison) {
  const units = new Set(benchmarks.map(({unit}) => unit).filter(Boolean));
  const of = units.size === 1 ? `: ${[...units][0]}` : '';
  const verdict = (text, {fails}) => fails ? `✗ ${text}` : text;
  const timeTone = (_, {timeVerdict}) => ({slower: 'bad', faster: 'good'})[timeVerdict];
  return [
    {title: isComparison ? 'Verdict' : 'Status', key: 'verdict', kind: 'text', show: verdict,
      tone: (_, {tone, fails}) => fails ? 'bad' : tone},
    {title: 'Benchmark', key: 'name', kind: 'name'},
    units.size > 1 && {title: 'Counted', key: 'unit', kind: 'text', isDetail: true},
    {title: 'Old', key: 'oldCount', show: amount, isDetail: true},
    {title: (isComparison ? 'New' : 'Count') + of, key: 'count', show: amount, isDetail: isComparison},
    {title: 'Change', key: 'delta', show: signed, tone: toneOf},
    {title: '%', key: 'change', show: percent, tone: toneOf},
    {title: 'Time', key: 'time', show: duration, isDetail: isComparison},
    {title: 'Time change', key: 'timeChange', tone: timeTone,
      show: (change, {timeVerdict}) => `${percent(change)}, ${timeVerdict}`},
    {title: 'Throughput', key: 'throughput', sortKey: 'rate'},
  ];
}

function start() {
  const {blocks, benchmarks, isComparison, pivot, sweeps} = embedded('summary');
  document.title = `${blocks[0].title} – tallygrind`;
  document.getElementById('verdict').append(...blocks.map(block));
  if (benchmarks.length === 0) return;

  if (benchmarks.some(({fails}) => fails)) document.querySelector('footer').append(' ✗ marks what fails the gate.');
  benchmarks.forEach((benchmark, index) => benchmark.index = index);
  const urgency = ({fails, verdict}) => 2 * Boolean(fails) + (verdict === 'failed');
  const size = ({change, timeChange, delta}) => Math.abs(change ?? timeChange ?? delta ?? 0);
  const items = [...benchmarks].sort((a, b) => urgency(b) - urgency(a) || size(b) - size(a));
  const panel = document.getElementById('benchmark');
  const table = sortableTable({label: 'benchmarks', items, columns: benchmarkColumns(benchmarks, isComparison), open});
  const notice = element('p', {id: 'notice', class: 'bad', role: 'alert'});
  panel.before(notice);
  let shown;
  let view;
  let followed;

  /** The address names what is open, so a link holds in a later report, and Back undoes a step. */
  function follow() {
    if (followed === location.hash) return;
    followed = location.hash;
    const address = new URLSearchParams(location.hash.slice(1));
    const [name, functionName] = [address.get('benchmark'), address.get('function')];
    const named = benchmarks.find(benchmark => benchmark.name === name);
    const benchmark = named ?? items[0];
    if (benchmark !== shown) {
      shown = benchmark;
      view = benchmarkView(benchmark, chosen => go(benchmark, chosen));
      table.select(benchmark);
      panel.replaceChildren(view.node);
    }
    const functionPanel = view.showFunction?.(named && functionName, address.get('object'));
    notice.textContent =
      location.hash.length > 1 && !named ? `This report has no benchmark "${name ?? location.hash.slice(1)}".` :
      functionName !== null && !functionPanel ? `"${name}" has no function "${functionName}" in this report.` : '';
    if (notice.textContent) notice.scrollIntoView();
    else if (functionPanel) functionPanel.querySelector('h3').scrollIntoView();
    else if (named) panel.scrollIntoView();
  }

  function go(benchmark, chosen) {
    const address = {benchmark: benchmark.name, ...chosen && {function: chosen.name, object: chosen.object}};
    // Not pushState, which a sandboxed page is refused.
    location.hash = new URLSearchParams(address);
    followed = undefined;
    follow();
  }

  function open(benchmark) {
    go(benchmark);
    panel.querySelector('h2').focus({preventScroll: true});
  }

  addEventListener('hashchange', follow);
  if (benchmarks.length > 1) {
    filled(document.getElementById('overview'), {}, [table.node, heatMap(benchmarks, pivot, open), sweepCharts(sweeps)]);
  }
  follow();
}

start();
