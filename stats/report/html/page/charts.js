// Timing distributions, and the heat map of a grid.

/** A histogram for each series on one axis, with its median and that of each process. */
function timeChart(series) {
  // Widths are in percent, so that the text keeps its size on a narrow screen.
  const [rowHeight, bins] = [90, 60];
  // The axis stops short of the slowest 2%, which would squeeze the rest into one bin.
  const lowest = Math.min(...series.map(({samples}) => samples[0]));
  const highest = Math.max(lowest * 1.001 + 1e-9, ...series.flatMap(({samples, medians}) =>
    [samples[Math.ceil(0.98 * (samples.length - 1))], Math.max(...medians)]));
  const along = time => Math.min((time - lowest) / (highest - lowest), 1);
  const x = time => `${1 + 98 * along(time)}%`;

  const rows = series.map(({label, count, samples, median, medians}, index) => {
    const floor = (index + 1) * rowHeight - 14;
    const heights = new Array(bins).fill(0);
    for (const time of samples) ++heights[Math.min(Math.floor(along(time) * bins), bins - 1)];
    const scale = (rowHeight - 42) / Math.max(...heights);
    return shape('g', {},
      shape('text', {x: 0, y: floor - rowHeight + 30},
        shape('tspan', {'font-weight': 'bold'}, label), `: ${duration(median)}, ${amount(count)} samples`),
      heights.map((height, bin) => height > 0 && shape('rect', {
        x: `${1 + 98 * bin / bins}%`, width: `${90 / bins}%`, y: floor - height * scale, height: height * scale,
      })),
      shape('line', {class: 'axis', x1: 0, x2: '100%', y1: floor, y2: floor}),
      shape('line', {x1: x(median), x2: x(median), y1: floor - rowHeight + 38, y2: floor}),
      medians.map(time => shape('circle', {cx: x(time), cy: floor + 6, r: 2.5})));
  });
  const bottom = series.length * rowHeight + 14;
  const ticks = ['start', 'middle', 'end'].map((anchor, half) => shape('text',
    {x: `${1 + 49 * half}%`, y: bottom, 'text-anchor': anchor}, duration(lowest + half / 2 * (highest - lowest))));
  const summary = series.map(({label, median}) => `${label}: median ${duration(median)}`).join('; ');
  return element('div', {},
    shape('svg', {class: 'times', height: bottom + 6, role: 'img', 'aria-label': summary}, rows, ticks),
    element('p', {class: 'hint'},
      'The line is the median, and each dot that of one process. The last bar holds all slower samples.'));
}

const heatFigures = [
  {title: 'Change in count', key: 'change', show: percent, diverges: true},
  {title: 'Change in time', key: 'timeChange', show: percent, diverges: true},
  {title: 'Count', key: 'count', show: amount},
  {title: 'Median time', key: 'time', show: duration},
  {title: 'Minimum time', key: 'minTime', show: duration},
];

/** Numbers by size, and words as they were declared. */
function inOrder(values) {
  return values.every(value => Number.isFinite(Number(value))) ? values.sort((a, b) => a - b) : values;
}

function heatTable(members, rows, columns, figure, open) {
  const values = members.map(member => member[figure.key]).filter(value => value !== undefined);
  const least = values.reduce((low, value) => value > 0 ? Math.min(low, value) : low, Infinity);
  const most = values.reduce((high, value) => Math.max(high, Math.abs(value)), 0);
  const strength = value => figure.diverges ? value / most :
    -Math.log(Math.max(value, least) / least) / Math.log(most / least);
  const choices = name => inOrder([...new Set(members.map(member => member.grid.get(name)))]);
  const byPlace = new Map(members.map(member =>
    [JSON.stringify([member.grid.get(rows), member.grid.get(columns)]), member]));
  const cell = (row, column) => {
    const member = byPlace.get(JSON.stringify([row, column]));
    const value = member?.[figure.key];
    return element('td', {class: 'number', style: value === undefined ? undefined : tint(strength(value))},
      member && link(value === undefined ? member.verdict : figure.show(value), () => open(member),
        {title: member.name, tabindex: member === members[0] ? 0 : -1}));
  };
  const across = choices(columns);
  const keys = figure.diverges ? [-most, 0, most] : [least, Math.sqrt(least * most), most];
  const legend = element('p', {class: 'hint legend'}, `${figure.title}: `, [...new Set(keys)].filter(Number.isFinite)
    .map(value => element('span', {class: 'key', style: tint(strength(value))}, figure.show(value || 0))));
  const table = element('table', {class: 'heat'},
    element('thead', {}, element('tr', {}, element('th', {}, `${rows} \\ ${columns}`),
      across.map(column => element('th', {class: 'number', scope: 'col'}, column)))),
    withArrowKeys(element('tbody', {}, choices(rows).map(row => element('tr', {},
      element('th', {scope: 'row'}, row), across.map(column => cell(row, column)))))));
  return element('div', {}, legend, table);
}

/** Nothing unless the benchmarks vary in two parameters. `pivot` may name the two to start with. */
function heatMap(benchmarks, pivot, open) {
  const members = benchmarks.filter(benchmark => benchmark.parameters.length > 0);
  const choices = new Map();
  for (const member of members) {
    member.grid = new Map([['name', member.name.split('/')[0]], ...member.parameters]);
    for (const [name, value] of member.grid) choices.set(name, (choices.get(name) ?? new Set()).add(value));
  }
  const names = [...choices.keys()].filter(name => choices.get(name).size > 1);
  const figures = heatFigures.filter(({key}) => members.some(member => member[key] !== undefined));
  if (names.length < 2 || figures.length === 0) return undefined;
  const covered = pair => members.filter(({grid}) => pair.every(name => grid.has(name))).length;
  const cells = ([a, b]) => choices.get(a).size * choices.get(b).size;
  const richest = [...names].sort((a, b) => choices.get(b).size - choices.get(a).size);
  const pairs = richest.flatMap((a, index) => richest.slice(index + 1).map(b => [a, b]));
  const [widest] = pairs.sort((a, b) => covered(b) - covered(a) || cells(b) - cells(a));
  let [rows, columns] = pivot.every(name => names.includes(name)) ? pivot : widest;
  let figure = figures[0];
  let sheet;
  const controls = element('div', {class: 'controls'});
  const holder = element('div', {class: 'scroller whole'});

  function menu(label, options, chosen, choose) {
    const change = event => {
      choose(event.target.value);
      draw();
      controls.querySelector(`[name=${label}]`).focus();
    };
    return element('label', {}, `${label} `, element('select', {name: label, change}, options.map(option =>
      element('option', {value: option, selected: option === chosen ? '' : undefined}, option))));
  }

  function draw() {
    const sheets = new Map();
    for (const member of members.filter(({grid}) => grid.has(rows) && grid.has(columns))) {
      const title = [...member.grid].filter(([name]) => name !== rows && name !== columns)
        .map(([name, value]) => name === 'name' ? value : `${name}=${value}`).join('/') || 'cases with no other parameter';
      sheets.set(title, sheets.get(title) ?? []).get(title).push(member);
    }
    if (!sheets.has(sheet)) [sheet] = [...sheets.keys()].sort((a, b) => sheets.get(b).length - sheets.get(a).length);
    controls.replaceChildren(
      menu('Rows', names, rows, name => [rows, columns] = [name, name === columns ? rows : columns]),
      menu('Columns', names, columns, name => [rows, columns] = [name === rows ? columns : rows, name]),
      sheets.size > 1 || sheets.get(sheet)?.[0].grid.size > 2 ? menu('Of', [...sheets.keys()], sheet, title => sheet = title) : '',
      menu('Figure', figures.map(({title}) => title), figure.title,
        chosen => figure = figures.find(({title}) => title === chosen)));
    holder.replaceChildren(sheets.size === 0 ? 'No benchmark has both of these.' :
      heatTable(sheets.get(sheet), rows, columns, figure, open));
  }

  draw();
  return element('section', {}, element('h2', {}, 'Heat map'), controls, holder);
}
