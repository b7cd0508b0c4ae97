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
    units.size > 1 && {title: 'Counted', key: 'unit', kind: 'text'},
    {title: 'Old', key: 'oldCount', show: amount},
    {title: (isComparison ? 'New' : 'Count') + of, key: 'count', show: amount},
    {title: 'Change', key: 'delta', show: signed, tone: toneOf},
    {title: '%', key: 'change', show: percent, tone: toneOf},
    {title: 'Time', key: 'time', show: duration},
    {title: 'Time change', key: 'timeChange', tone: timeTone,
      show: (change, {timeVerdict}) => `${percent(change)}, ${timeVerdict}`},
    {title: 'Throughput', key: 'throughput', kind: 'text'},
  ];
}

function start() {
  const {blocks, benchmarks, isComparison, pivot} = embedded('summary');
  document.title = `${blocks[0].title} – tallygrind`;
  document.getElementById('verdict').append(...blocks.map(block));
  if (benchmarks.length === 0) return;

  benchmarks.forEach((benchmark, index) => benchmark.index = index);
  const urgency = ({fails, verdict}) => 2 * Boolean(fails) + (verdict === 'failed');
  const size = ({change, timeChange, delta}) => Math.abs(change ?? timeChange ?? delta ?? 0);
  const items = [...benchmarks].sort((a, b) => urgency(b) - urgency(a) || size(b) - size(a));
  const panel = document.getElementById('benchmark');
  const table = sortableTable({label: 'benchmarks', items, columns: benchmarkColumns(benchmarks, isComparison), open});
  let shown;

  function show(benchmark) {
    if (benchmark === shown) return;
    shown = benchmark;
    table.select(benchmark);
    panel.replaceChildren(benchmarkView(benchmark));
  }

  function open(benchmark) {
    // Not pushState, which a sandboxed page is refused.
    location.hash = benchmark.index;
    show(benchmark);
    panel.querySelector('h2').focus({preventScroll: true});
    panel.scrollIntoView();
  }

  const showAddressed = () => show(benchmarks[Number.parseInt(location.hash.slice(1), 10)] ?? items[0]);
  addEventListener('hashchange', showAddressed);
  addEventListener('keydown', event => {
    if (event.key !== '/' || event.target.matches?.('input, select')) return;
    event.preventDefault();
    document.querySelector('input[type=search]')?.focus();
  });
  if (benchmarks.length > 1) {
    filled(document.getElementById('overview'), {}, [table.node, heatMap(benchmarks, pivot, open)]);
  }
  showAddressed();
}

start();
