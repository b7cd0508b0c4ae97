// How the count grows with a size.

/** Both axes are logarithmic, so a steeper line is a higher complexity. */
function sweepChart({name, parameter, sizes, curves, changed}) {
  const [left, right, top, bottom] = [86, 380, 12, 160];
  const costs = curves.flatMap(curve => curve.costs);
  const [least, most] = [Math.min(...costs), Math.max(...costs)];
  const along = (value, low, high) => high > low ? Math.log(value / low) / Math.log(high / low) : 0.5;
  const x = size => left + (right - left) * along(size, sizes[0], sizes.at(-1));
  const y = cost => bottom - 8 - (bottom - top - 8) * along(cost, least, most);
  const fits = curves.map(({label, fit}) => `${label}: ${fit}`).join(', ');
  const lines = curves.map(({label, costs: own}) => shape('g', {class: label === 'old' ? 'old' : 'new'},
    shape('polyline', {points: sizes.map((size, at) => `${x(size)},${y(own[at])}`).join(' ')}),
    sizes.map((size, at) => shape('circle', {cx: x(size), cy: y(own[at]), r: 3},
      shape('title', {}, `${parameter} = ${amount(size)}: ${amount(own[at])}`)))));
  return element('figure', {class: 'sweep'},
    element('figcaption', {}, element('span', {class: 'name'}, name), ' ',
      element('span', {class: changed ? 'bad' : 'hint'}, (changed ? 'changed; ' : '') + fits)),
    shape('svg', {class: 'plot', viewBox: '0 0 420 196', role: 'img', 'aria-label': `${name} by ${parameter}; ${fits}`},
      shape('path', {class: 'axis', d: `M${left - 6} ${top}V${bottom}H${right + 6}`}), lines,
      [least, most].map(cost => shape('text', {x: left - 10, y: y(cost) + 4, 'text-anchor': 'end'}, estimate(cost))),
      [sizes[0], sizes.at(-1)].map(size =>
        shape('text', {x: x(size), y: bottom + 16, 'text-anchor': 'middle'}, amount(size))),
      shape('text', {x: (left + right) / 2, y: bottom + 28, 'text-anchor': 'middle'}, parameter)));
}

function sweepCharts(sweeps) {
  if (sweeps.length === 0) return undefined;
  const charts = [...sweeps].sort((a, b) => b.changed - a.changed).map(sweepChart);
  const row = some => element('div', {class: 'side-by-side'}, some);
  return element('section', {}, element('h2', {}, 'Growth'), row(charts.slice(0, 3)),
    charts.length > 3 && element('details', {}, element('summary', {}, `${charts.length - 3} more`), row(charts.slice(3))),
    element('p', {class: 'hint'}, 'Both axes are logarithmic. In a comparison the old side is dashed.'));
}
