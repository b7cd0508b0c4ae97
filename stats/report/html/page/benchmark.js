// One benchmark: its figures, flame graph, functions and source.

function readFunctions(details, texts) {
  const functions = records(details.functions,
    'name', 'short', 'object', 'oldSelf', 'self', 'oldInclusive', 'inclusive', 'oldCalls', 'calls');
  for (const each of functions) {
    Object.assign(each, {
      name: texts[each.name], short: texts[each.short], object: texts[each.object],
      callers: [], callees: [], listings: [],
      change: difference(each.oldSelf, each.self),
      inclusiveChange: difference(each.oldInclusive, each.inclusive),
    });
  }
  for (const call of records(details.calls, 'caller', 'callee', 'before', 'after')) {
    functions[call.caller].callees.push({...call, other: functions[call.callee]});
    functions[call.callee].callers.push({...call, other: functions[call.caller]});
  }
  for (const [entry, path, ...values] of details.listings) {
    const lines = records(values, 'number', 'text', 'before', 'after');
    functions[entry].listings.push({path: texts[path], lines: lines.map(line => ({...line, text: texts[line.text]}))});
  }
  return functions;
}

function changeCell(before, after) {
  const change = difference(before, after);
  return element('td', {class: `number ${toneOf(change)}`}, change !== 0 && signed(change));
}

function headingRow(figures, last) {
  return element('thead', {}, element('tr', {},
    figures.filter(Boolean).map(title => element('th', {class: 'number'}, title)), element('th', {}, last)));
}

function callsTable(title, calls, showsChange, open) {
  const rows = [...calls].sort((a, b) => b.after - a.after).map(({before, after, other}) => element('tr', {},
    showsChange && changeCell(before, after), element('td', {class: 'number'}, amount(after)),
    element('td', {class: 'name'}, link(other.short, () => open(other), {title: other.name}))));
  return rows.length > 0 && element('div', {class: 'scroller'}, element('table', {},
    headingRow([showsChange && 'Change', 'Inclusive'], title), element('tbody', {}, rows)));
}

function sourceTable({path, lines}, showsChange) {
  const weight = ({before, after}) => showsChange ? difference(before, after) : -after;
  const most = lines.reduce((high, line) => Math.max(high, Math.abs(weight(line))), 0);
  const rows = lines.map((line, index) => element('tr',
    {class: index > 0 && lines[index - 1].number + 1 !== line.number ? 'skips' : undefined},
    showsChange && changeCell(line.before, line.after),
    element('td', {class: 'number'}, line.after !== 0 && amount(line.after)),
    element('td', {class: 'number hint'}, line.number),
    element('td', {style: weight(line) ? tint(weight(line) / most) : undefined}, line.text)));
  return element('div', {class: 'scroller'}, element('table', {class: 'source'},
    headingRow([showsChange && 'Change', 'Self', 'Line'], path), element('tbody', {}, rows)));
}

function functionView(chosen, details, isComparison, open) {
  // In a function that costs the same, lines have only moved.
  const linesChange = isComparison && details.hasOldLines && chosen.change !== 0;
  const callsChange = isComparison && details.hasOldCallCosts;
  const cost = listing => listing.lines.reduce((sum, line) => sum + line.after, 0);
  const isSystems = listing => listing.path.startsWith('/usr/');
  let hint = 'The source as it was when this report was made.';
  if (linesChange) hint += ' Lines added or removed within the function blur the changes around them.';
  return element('div', {},
    element('h3', {class: 'name', tabindex: -1}, chosen.name),
    element('div', {class: 'side-by-side'},
      callsTable('Called by', chosen.callers, callsChange, open),
      callsTable('Calls', chosen.callees, callsChange, open)),
    [...chosen.listings].sort((a, b) => isSystems(a) - isSystems(b) || cost(b) - cost(a))
      .map(listing => sourceTable(listing, linesChange)),
    element('p', {class: 'hint'}, chosen.listings.length > 0 ? hint : 'Its source is not at hand.'));
}

function functionColumns({hasCalls, isKernel}, isComparison) {
  const change = {show: signed, tone: toneOf};
  const calls = (now, {oldCalls}) => oldCalls === now ? amount(now) : `${amount(oldCalls)} → ${amount(now)}`;
  return [
    isComparison && {title: 'Change', key: 'change', ...change},
    {title: isKernel ? 'Opcode' : 'Function', key: 'name', kind: 'name', show: (_, {short}) => short},
    {title: 'Self', key: 'self', show: amount},
    isComparison && hasCalls && {title: 'Inclusive change', key: 'inclusiveChange', ...change},
    hasCalls && {title: 'Inclusive', key: 'inclusive', show: amount},
    hasCalls && {title: 'Calls', key: 'calls', show: calls},
    {title: 'Object', key: 'object', kind: 'text'},
  ];
}

function profileView(details) {
  const {isComparison} = details;
  const functions = readFunctions(details, embedded('texts'));
  const items = [...functions].sort((a, b) => Math.abs(b.change) - Math.abs(a.change) || b.self - a.self);
  const panel = element('div', {id: 'function'});
  const table = sortableTable({
    label: details.isKernel ? 'opcodes' : 'functions', items, columns: functionColumns(details, isComparison),
    open: chosen => {
      open(chosen);
      panel.scrollIntoView({block: 'nearest'});
    },
  });
  function open(chosen) {
    if (details.isKernel) return;
    const hadFocus = panel.contains(document.activeElement);
    table.select(chosen);
    panel.replaceChildren(functionView(chosen, details, isComparison, open));
    if (hadFocus) panel.querySelector('h3').focus();
  }
  const hasSource = each => each.listings.length > 0 && (each.change !== 0 || !isComparison);
  if (items.length > 0) open(items.find(hasSource) ?? items[0]);
  const flame = !details.isKernel &&
    flameGraph(records(details.frames, 'entry', 'depth', 'before', 'after'), functions, isComparison, open);
  if (details.isKernel) return element('div', {}, element('h3', {}, details.unit), table.node);
  const caveats = element('p', {class: 'hint'},
    'The flame graph and Self leave out noise and the loop; Inclusive does not. ',
    'The graph cuts recursion short, and estimates how a function divides between several callers. ',
    isComparison && !details.hasOldCallCosts && 'The old side has no costs of calls, so it is divided like the new.');
  return element('div', {}, element('h3', {}, `${details.unit} per iteration`), flame, table.node, caveats, panel);
}

function benchmarkView(benchmark) {
  const details = embedded(`details-${benchmark.index}`);
  return element('div', {},
    element('h2', {tabindex: -1}, benchmark.name),
    element('div', {class: 'side-by-side'}, details.blocks.map(block)),
    details.functions && profileView(details),
    details.times.length > 0 && [element('h3', {}, 'Time per run'), timeChart(details.times)],
    details.context.length > 0 && element('details', {}, element('summary', {}, 'Conditions'),
      block({columns: [['', ''], ['', 'name']], rows: details.context})));
}
