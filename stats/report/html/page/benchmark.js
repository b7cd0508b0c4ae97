// One benchmark: its figures, flame graph and functions.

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
  for (const index of details.own) functions[index].isOwn = true;
  for (const call of records(details.calls, 'caller', 'callee', 'before', 'after')) {
    functions[call.caller].callees.push({...call, other: functions[call.callee]});
    functions[call.callee].callers.push({...call, other: functions[call.caller]});
  }
  for (const [entry, path, ...values] of details.listings) {
    const lines = records(values, 'number', 'text', 'oldSelf', 'self', 'before', 'after', 'isEdited');
    functions[entry].listings.push({path: texts[path], lines: lines.map(line => ({...line, text: texts[line.text]}))});
  }
  for (const culprit of details.blame) {
    // Against a baseline file, an inlined function has no row but the one that holds its line.
    const holdsLine = ({path, lines}) => path === culprit.path && lines.some(({number}) => number === culprit.line);
    const blamed = functions.find(({name, object}) => name === culprit.name && object === culprit.object) ??
      functions.find(({listings}) => listings.some(holdsLine));
    if (blamed && !blamed.culprit) Object.assign(blamed, {culprit, blame: culprit.delta});
  }
  return functions;
}

function functionColumns({hasCalls, isKernel}, isComparison) {
  const change = {show: signed, tone: toneOf};
  // Nothing counts the calls of an inlined function.
  const calls = (now, {oldCalls}) => oldCalls === now ? now !== 0 && amount(now) : `${amount(oldCalls)} → ${amount(now)}`;
  return [
    {title: 'Blame', key: 'blame', ...change},
    isComparison && {title: hasCalls ? 'Self change' : 'Change', key: 'change', ...change},
    {title: isKernel ? 'Opcode' : 'Function', key: 'name', kind: 'name', show: (_, {short}) => short},
    {title: 'Self', key: 'self', show: amount, isDetail: isComparison},
    isComparison && hasCalls && {title: 'Inclusive change', key: 'inclusiveChange', ...change, isDetail: true},
    hasCalls && {title: 'Inclusive', key: 'inclusive', show: amount, isDetail: true},
    hasCalls && {title: 'Calls', key: 'calls', show: calls, isDetail: true},
    {title: 'Object', key: 'object', kind: 'text', isDetail: true},
  ];
}

/** `go` takes a function and perhaps one of its frames, and leads back to `show` by way of the page's address. */
function profileView(details, go) {
  const {isComparison} = details;
  const functions = readFunctions(details, embedded('texts'));
  const items = [...functions].sort((a, b) => Math.abs(b.blame ?? 0) - Math.abs(a.blame ?? 0) ||
    Math.abs(b.change) - Math.abs(a.change) || b.self - a.self);
  const panel = element('div', {id: 'function'});
  const table = sortableTable({
    label: details.isKernel ? 'opcodes' : 'functions', items, columns: functionColumns(details, isComparison),
    open: details.isKernel ? () => {} : chosen => go(chosen),
  });
  if (details.isKernel) {
    return {node: element('div', {}, element('h3', {}, details.unit), table.node), show() {}, isZoomed: () => false};
  }

  const hasSource = each => each.listings.length > 0 && (each.change !== 0 || !isComparison);
  // The user's code often costs little itself, and much through the library's that it calls.
  const weight = each => each.self + each.callees.reduce((sum, {other, after}) => sum + (other.isOwn ? 0 : after), 0);
  const own = items.filter(({isOwn}) => isOwn)
    .sort((a, b) => Math.abs(b.inclusiveChange) - Math.abs(a.inclusiveChange) || weight(b) - weight(a));
  const first = items.find(({culprit}) => culprit) ?? own.find(hasSource) ?? own[0] ?? items.find(hasSource) ?? items[0];
  const flame = flameGraph(records(details.frames, 'entry', 'depth', 'before', 'after'), functions, isComparison, go);
  const caveats = element('p', {class: 'hint'},
    details.blame.length > 0 && 'Blame is the change of a function together with the work that it brought about. ',
    'The flame graph and Self leave out noise and the loop; Inclusive does not. ',
    'The graph cuts recursion short, and estimates (≈) how a function divides between several callers. ',
    isComparison && !details.hasOldCallCosts && 'The old side has no costs of calls, so it is divided like the new.');
  return {
    node: element('div', {}, element('h3', {}, `${details.unit} per iteration`), table.node, flame?.node, caveats, panel),
    isZoomed: () => flame?.isZoomed(),
    hasFocus: () => flame.node.contains(document.activeElement),
    /** Without a name, the function to start on. Gives its panel, or nothing if it is not there. */
    show(name, object, frame) {
      const named = functions.filter(each => each.name === name);
      const found = named.find(each => each.object === object) ?? named[0];
      const chosen = found ?? first;
      if (!chosen) return undefined;
      table.select(chosen);
      flame?.zoomTo(found, frame);
      // A shorter page would pull the flame graph down.
      panel.style.minHeight = `${Math.max(innerHeight - panel.getBoundingClientRect().top, 0)}px`;
      panel.replaceChildren(functionView(chosen, details, other => go(other)));
      revealBlamedLine(panel);
      return found && panel;
    },
  };
}

function verdictView(benchmark, findings, causes) {
  const priced = causes.flatMap(cause => cause.benchmarks.filter(({name}) => name === benchmark.name).map(({delta}) =>
    element('span', {}, `${cause.proven ? 'Proven' : 'Likely'} cause: `,
      link(`${cause.file}:${cause.line}`, () => reveal(cause.node), {class: 'plain name'}), ` costs ${signed(delta)}.`)));
  return [element('p', {class: `verdict ${benchmark.fails ? 'bad' : benchmark.tone}`}, `Verdict: ${benchmark.verdict}.`),
    list([...findings, ...priced])];
}

function benchmarkView(benchmark, causes, go) {
  const details = embedded(`details-${benchmark.index}`);
  const profile = details.functions && profileView(details, go);
  const node = element('div', {},
    element('h2', {tabindex: -1}, benchmark.name),
    'fails' in benchmark && verdictView(benchmark, details.findings ?? [], causes),
    element('div', {class: 'side-by-side'}, details.blocks.map(block)),
    profile?.node,
    details.times.length > 0 && [element('h3', {}, 'Time per run'), timeChart(details.times)],
    details.context.length > 0 && element('details', {}, element('summary', {}, 'Conditions'),
      block({columns: [['', ''], ['', 'name']], rows: details.context})));
  return {node, profile};
}
