// The history page: the commits that moved something, and a plot for each benchmark.

const {blocks, commits, benchmarks} = embedded('history');
const commitText = at => `${commits[at].id.slice(0, 10)} ${commits[at].subject}`;
const stepText = step => `${signed(step.delta)}${step.change ? ` (${percent(step.change)})` : ''}`;

/**
 * The line is drawn in stairs, since a count stays as it is until a commit moves it. Only it is
 * stretched to the page's width, so that the text keeps its size.
 */
function historyPlot(benchmark, choose) {
  const [top, bottom] = [40, 210];
  const points = records(benchmark.points, 'at', 'value');
  const values = points.map(({value}) => value);
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const x = at => 2 + 96 * (commits.length > 1 ? at / (commits.length - 1) : 0.5);
  // At least 5%, so that a trifle looks like one.
  const span = Math.max(most - least, 0.05 * most, 1e-9);
  const y = value => bottom - 22 - (bottom - top - 22) * (0.5 + (value - (least + most) / 2) / span);
  const broken = new Set(benchmark.breaks.map(({at}) => at));
  const line = points.map(({at, value}, index) =>
    index === 0 || broken.has(at) ? `M${x(at) - 0.3} ${y(value)}h0.6` : `H${x(at)}V${y(value)}`).join('');
  const marker = step => step.marker = shape('circle',
    {class: `step ${toneOf(step.delta)}`, cx: `${x(step.at)}%`, cy: y(step.value), r: 6, click: () => choose(step)},
    shape('title', {}, `${stepText(step)}: ${commitText(step.at)}`));
  const label = (at, anchor) => shape('text', {x: `${x(at)}%`, y: bottom + 18, 'text-anchor': anchor},
    `${commits[at].date}, ${commits[at].id.slice(0, 7)}`);
  const levels = y(least) - y(most) > 14 ? [[most, -10], [least, 18]] : [[values.at(-1), -10]];
  return shape('svg', {class: 'plot', height: bottom + 26, role: 'img',
    'aria-label': `${benchmark.name}: from ${amount(values[0])} to ${amount(values.at(-1))}`},
  shape('svg', {viewBox: `0 0 100 ${bottom + 26}`, preserveAspectRatio: 'none'},
    shape('path', {class: 'axis', d: `M0 ${bottom}H100${levels.map(([value]) => `M0 ${y(value)}H100`).join('')}`}),
    benchmark.breaks.map(({at}) => shape('path', {class: 'break', d: `M${x(at - 0.5)} 16V${bottom}`})),
    shape('path', {class: 'line', d: line})),
  levels.map(([value, offset]) => shape('text', {x: 0, y: y(value) + offset}, amount(value))),
  label(0, 'start'), commits.length > 1 && label(commits.length - 1, 'end'),
  benchmark.breaks.map(({at, reason}) =>
    shape('text', {x: `${x(at - 0.5)}%`, y: 12, 'text-anchor': 'middle'}, 'break', shape('title', {}, reason))),
  benchmark.steps.map(marker));
}

function stepView(step, go) {
  const {steps, causes = [], lines} = commits[step.at];
  const find = name => {
    const moved = steps.find(({benchmark}) => benchmark.name === name);
    return {before: moved.before, open: () => go(moved.benchmark, moved)};
  };
  const others = steps.filter(other => other !== step).map((other, index) => [index === 0 ? 'It also moved ' : ', ',
    link(other.benchmark.name, () => go(other.benchmark, other), {class: 'plain name'}), ` by ${stepText(other)}`]);
  const own = causes.filter(cause => cause.benchmarks.some(({name}) => name === step.benchmark.name));
  const rows = step.functions.map(({name, object, delta}) => [signed(delta), name, object]);
  return [element('h3', {class: toneOf(step.delta), tabindex: -1}, `${stepText(step)} at ${commitText(step.at)}`),
    diffView(own, [], find),
    list([...step.lines, ...lines, ...others.length > 0 ? [element('span', {}, others.flat(), '.')] : []]),
    rows.length > 0 && block({columns: [['Change', 'number'], ['Function', 'name'], ['Object', 'name']], rows})];
}

function historyView(benchmark, go) {
  const choose = step => go(benchmark, step);
  const table = sortableTable({label: 'steps', items: [...benchmark.steps].reverse(), open: choose, columns: [
    {title: 'Date', key: 'date', kind: 'text', isDetail: true},
    {title: 'Commit', key: 'name', kind: 'name'},
    {title: 'Change', key: 'delta', show: signed, tone: toneOf},
    {title: '%', key: 'change', show: percent, tone: toneOf}]});
  const panel = element('div', {id: 'step'});
  return {
    node: element('div', {}, element('h2', {tabindex: -1}, benchmark.name), historyPlot(benchmark, choose),
      list(benchmark.breaks.map(({at, reason}) => `A break at ${commitText(at)}: ${reason}.`)),
      benchmark.steps.length > 0 ? [panel, table.node] : element('p', {class: 'hint'}, 'No commit moved it by more than the limit.')),
    show(chosen) {
      for (const step of benchmark.steps) step.marker.setAttribute('aria-current', step === chosen);
      table.select(chosen);
      panel.replaceChildren(element('div', {}, chosen && stepView(chosen, go)));
    },
  };
}

/** What an address names, and what is wrong with it. A commit may be named by the start of its id. */
function lookUp(address, usual) {
  const [name, id] = [address.get('benchmark'), address.get('commit')];
  const named = benchmarks.find(benchmark => benchmark.name === name);
  if (name !== null && !named) return {benchmark: usual, fault: `This history has no benchmark "${name}".`};
  if (id === null) return {benchmark: named ?? usual};
  const matching = commits.filter(commit => commit.id.startsWith(id.toLowerCase()));
  const step = matching.length === 1 && matching[0].steps.find(({benchmark}) => benchmark === (named ?? benchmark));
  if (step) return {benchmark: step.benchmark, step};
  return {benchmark: named ?? usual, fault: matching.length === 1 ?
    `Commit ${id} did not move ${named ? `"${name}"` : 'any benchmark'} by more than the limit.` :
    `This history has ${matching.length === 0 ? 'no commit' : 'several commits'} "${id}".`};
}

function startHistory() {
  document.title = `${blocks[0].title} – tallygrind`;
  document.getElementById('verdict').append(...blocks.map(block));
  const panel = document.getElementById('benchmark');
  const bySize = (a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0);
  for (const commit of commits) commit.steps = [];
  for (const benchmark of benchmarks) {
    benchmark.stepCount = benchmark.steps.length;
    for (const step of benchmark.steps) {
      commits[step.at].steps.push(Object.assign(step, {benchmark, name: commitText(step.at), date: commits[step.at].date}));
    }
  }
  const moving = commits.filter(({steps}) => steps.length > 0).reverse();
  for (const commit of moving) {
    const [{name, change}] = commit.steps.sort(bySize);
    const cause = commit.causes?.[0];
    Object.assign(commit, {name, change, moved: commit.steps.length, edit: cause && `${cause.file}:${cause.line}`});
  }
  const items = [...benchmarks].sort(bySize);
  const table = sortableTable({label: 'benchmarks', items, open: benchmark => go(benchmark), columns: [
    {title: 'Benchmark', key: 'name', kind: 'name'},
    {title: 'From', key: 'from', show: amount, isDetail: true},
    {title: 'To', key: 'to', show: amount},
    {title: '%', key: 'change', show: percent, tone: toneOf},
    {title: 'Steps', key: 'stepCount', show: amount}]});
  const byCommit = sortableTable({label: 'commits', items: moving, open: ({steps}) => go(steps[0].benchmark, steps[0]), columns: [
    {title: 'Date', key: 'date', kind: 'text', isDetail: true},
    {title: 'Commit', key: 'name', kind: 'name'},
    {title: 'Through', key: 'edit', kind: 'text', isDetail: true},
    {title: 'Moved', key: 'moved', show: amount},
    {title: 'At most', key: 'change', show: percent, tone: toneOf}]});
  const notice = element('p', {id: 'notice', class: 'bad', role: 'alert'});
  panel.before(notice);
  filled(document.getElementById('overview'), {}, [table.node, moving.length > 0 && byCommit.node]);
  let shown;
  let view;

  const go = (benchmark, step) => navigate({benchmark: benchmark.name, ...step && {commit: commits[step.at].id}});
  const navigate = followAddress(address => {
    const {benchmark, step, fault} = lookUp(address, items[0]);
    if (benchmark !== shown) {
      shown = benchmark;
      view = historyView(benchmark, go);
      table.select(benchmark);
      panel.replaceChildren(view.node);
    }
    const chosen = step ?? benchmark.steps.at(-1);
    view.show(chosen);
    byCommit.select(commits[chosen?.at]);
    notice.textContent = fault ?? '';
    if (fault) notice.scrollIntoView();
    else if (step) reveal(panel.querySelector('#step h3'));
    else if (address.has('benchmark')) reveal(panel.querySelector('h2'));
  });
}

startHistory();
