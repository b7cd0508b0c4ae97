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
  const {blocks, benchmarks, causes, otherEdits, isComparison, pivot, sweeps} = embedded('summary');
  const byName = new Map(benchmarks.map(benchmark => [benchmark.name, benchmark]));
  const open = benchmark => navigate({benchmark: benchmark.name});
  const find = name => ({before: byName.get(name).oldCount, fails: byName.get(name).fails, open: () => open({name})});
  const [title, ...findings] = blocks.map(block);
  document.title = `${blocks[0].title} – tallygrind`;
  filled(document.getElementById('verdict'), {}, [title, causes.length > 0 && diffView(causes, otherEdits, find), findings]);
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
  if (benchmarks.length > 1) {
    filled(document.getElementById('overview'), {}, [table.node, heatMap(benchmarks, pivot, open), sweepCharts(sweeps)]);
  }
  let shown;
  let view;

  const navigate = followAddress(address => {
    const [name, functionName, zoom] = ['benchmark', 'function', 'zoom'].map(key => address.get(key));
    const named = byName.get(name);
    const benchmark = named ?? items[0];
    const isNew = benchmark !== shown;
    if (isNew) {
      shown = benchmark;
      view = benchmarkView(benchmark, causes, (chosen, frame) => navigate({
        benchmark: benchmark.name, ...chosen && {function: chosen.name, object: chosen.object},
        ...frame !== undefined && {zoom: frame},
      }));
      table.select(benchmark);
      panel.replaceChildren(view.node);
    }
    const wasZoomed = view.profile?.isZoomed();
    const functionPanel = view.profile?.show(named && functionName, address.get('object'), Number(zoom));
    notice.textContent =
      location.hash.length > 1 && !named ? `This report has no benchmark "${name ?? location.hash.slice(1)}".` :
      functionName !== null && !functionPanel ? `"${name}" has no function "${functionName}" in this report.` : '';
    // Whoever zooms in or out is looking at the flame graph, which must stay where it is.
    const isAtGraph = !isNew && (zoom !== null || (wasZoomed && view.profile.hasFocus()));
    if (notice.textContent) notice.scrollIntoView();
    else if (isAtGraph) return;
    else if (zoom !== null && functionPanel) panel.querySelector('.flame')?.scrollIntoView();
    else if (functionPanel) reveal(functionPanel.querySelector('h3'));
    else if (named) reveal(panel.querySelector('h2'));
  });
}

start();
