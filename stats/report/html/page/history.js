// The history page: a plot for each benchmark, and what changed at each of its steps.

const {blocks, commits, benchmarks} = embedded('history');
const commitText = at => `${commits[at].id.slice(0, 10)} ${commits[at].subject}`;
const stepText = step => `${signed(step.delta)}${step.change ? ` (${percent(step.change)})` : ''}`;

/** The line is drawn in stairs, since a count stays as it is until a commit moves it. */
function historyPlot(benchmark, chosen, choose) {
  const [left, right, top, bottom] = [100, 980, 22, 250];
  const points = records(benchmark.points, 'at', 'value');
  const values = points.map(({value}) => value);
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const x = at => left + (right - left) * (commits.length > 1 ? at / (commits.length - 1) : 0.5);
  // At least 5%, so that a trifle looks like one.
  const span = Math.max(most - least, 0.05 * most, 1e-9);
  const y = value => bottom - 10 - (bottom - top - 20) * (0.5 + (value - (least + most) / 2) / span);
  const broken = new Set(benchmark.breaks.map(({at}) => at));
  const line = points.map(({at, value}, index) =>
    index === 0 || broken.has(at) ? `M${x(at) - 2} ${y(value)}h4` : `H${x(at)}V${y(value)}`).join('');
  const marker = step => shape('circle', {
    class: `step ${toneOf(step.delta)}`, cx: x(step.at), cy: y(step.value), r: 6, click: () => choose(step),
    'aria-current': step === chosen ? 'true' : undefined,
  }, shape('title', {}, `${stepText(step)}: ${commitText(step.at)}`));
  const label = (at, anchor) => shape('text', {x: x(at), y: bottom + 18, 'text-anchor': anchor},
    `${commits[at].date}, ${commits[at].id.slice(0, 7)}`);
  return shape('svg', {class: 'plot', viewBox: '0 0 1000 276', role: 'img',
    'aria-label': `${benchmark.name}: from ${amount(values[0])} to ${amount(values.at(-1))}`},
  shape('path', {class: 'axis', d: `M${left - 8} ${top}V${bottom}H${right + 8}`}),
  (y(least) - y(most) > 14 ? [least, most] : [values.at(-1)]).map(value =>
    shape('text', {x: left - 14, y: y(value) + 4, 'text-anchor': 'end'}, amount(value))),
  label(0, 'start'), commits.length > 1 && label(commits.length - 1, 'end'),
  benchmark.breaks.map(({at, reason}) => shape('g', {}, shape('title', {}, reason),
    shape('path', {class: 'break', d: `M${x(at - 0.5)} ${top}V${bottom}`}),
    shape('text', {x: x(at - 0.5), y: top - 6, 'text-anchor': 'middle'}, 'toolchain'))),
  shape('path', {class: 'line', d: line}), benchmark.steps.map(marker));
}

function stepView(step) {
  const rows = step.functions.map(({name, object, delta}) => [signed(delta), name, object]);
  return element('div', {id: 'step'},
    element('h3', {class: toneOf(step.delta)}, `${stepText(step)} at ${commitText(step.at)}`),
    list(step.lines),
    rows.length > 0 && block({columns: [['Change', 'number'], ['Function', 'name'], ['Object', 'name']], rows}));
}

function historyView(benchmark, chosen, choose) {
  const steps = benchmark.steps.map(step => Object.assign(step, {name: commitText(step.at), date: commits[step.at].date}));
  const table = sortableTable({label: 'steps', items: [...steps].reverse(), open: choose, columns: [
    {title: 'Date', key: 'date', kind: 'text', isDetail: true},
    {title: 'Commit', key: 'name', kind: 'name'},
    {title: 'Change', key: 'delta', show: signed, tone: toneOf},
    {title: '%', key: 'change', show: percent, tone: toneOf}]});
  table.select(chosen);
  return [element('h2', {tabindex: -1}, benchmark.name), historyPlot(benchmark, chosen, choose),
    list(benchmark.breaks.map(({at, reason}) => `A break at ${commitText(at)}: ${reason}.`)),
    ...chosen ? [stepView(chosen), table.node] : [element('p', {class: 'hint'}, 'No commit moved it by more than the limit.')]];
}

function startHistory() {
  document.title = `${blocks[0].title} – tallygrind`;
  document.getElementById('verdict').append(...blocks.map(block));
  const panel = document.getElementById('benchmark');
  const items = [...benchmarks].sort((a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0));
  for (const item of items) item.stepCount = item.steps.length;
  const table = sortableTable({label: 'benchmarks', items, open: benchmark => go(benchmark), columns: [
    {title: 'Benchmark', key: 'name', kind: 'name'},
    {title: 'From', key: 'from', show: amount, isDetail: true},
    {title: 'To', key: 'to', show: amount},
    {title: '%', key: 'change', show: percent, tone: toneOf},
    {title: 'Steps', key: 'stepCount', show: amount}]});

  function follow() {
    const address = new URLSearchParams(location.hash.slice(1));
    const benchmark = benchmarks.find(({name}) => name === address.get('benchmark')) ?? items[0];
    const chosen = benchmark.steps.find(({at}) => commits[at].id === address.get('commit')) ?? benchmark.steps.at(-1);
    table.select(benchmark);
    panel.replaceChildren(...historyView(benchmark, chosen, step => go(benchmark, step)));
  }

  function go(benchmark, step) {
    location.hash = new URLSearchParams({benchmark: benchmark.name, ...step && {commit: commits[step.at].id}});
    follow();
  }

  addEventListener('hashchange', follow);
  document.getElementById('overview').append(table.node,
    element('p', {class: 'hint'}, 'Choose a benchmark to see its plot, and a step in that to see what changed.'));
  follow();
}

startHistory();
