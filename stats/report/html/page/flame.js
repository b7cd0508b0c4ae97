// The flame graph, with callers above their callees.

const frameHeight = 22;
const narrowestFrame = 0.0008;

/** A frame is as wide as the larger of its two sides, so that what vanished is still there. */
function flameTree(frames, functions) {
  const root = {name: 'all', depth: 0, before: 0, after: 0, change: 0, size: 0, children: []};
  const path = [root];
  const all = [root];
  for (const {entry, depth, before, after} of frames) {
    const frame = {
      of: functions[entry], name: functions[entry]?.name ?? '(smaller calls)', depth: depth + 1,
      parent: path[depth], children: [], before, after,
      change: difference(before, after), size: Math.max(before, after, 0),
    };
    frame.parent.children.push(frame);
    path[depth + 1] = frame;
    all.push(frame);
  }
  for (const frame of all.slice(1).reverse()) {
    for (const key of ['before', 'after', 'size']) frame.parent[key] += frame[key];
  }
  // A figure is exact if all that it sums is drawn in this place alone.
  const places = new Map();
  for (const {of} of all) places.set(of, (places.get(of) ?? 0) + 1);
  for (const frame of all.slice(1).reverse()) {
    frame.isEstimate ||= !frame.of || places.get(frame.of) > 1;
    if (frame.parent !== root) frame.parent.isEstimate ||= frame.isEstimate;
  }
  return all;
}

/** `go` takes a function and which of its frames to zoom to, counting from 1; or 0 to zoom out. */
function flameGraph(frames, functions, isComparison, go) {
  const all = flameTree(frames, functions);
  const root = all[0];
  if (!(root.size > 0)) return undefined;
  const largestChange = all.reduce((most, frame) => Math.max(most, Math.abs(frame.change)), 0);
  const canvas = element('div', {class: 'flame', role: 'group', 'aria-label': 'Flame graph'});
  const status = element('p', {class: 'status', 'aria-live': 'polite'});
  const matched = element('span', {class: 'hint', 'aria-live': 'polite'});
  let zoomed = root;
  let wanted = '';

  const matches = frame => wanted !== '' && frame !== root &&
    `${frame.name} ${frame.of?.short ?? ''}`.toLowerCase().includes(wanted);
  const shareOfAll = cost => `${threeDigits.format(100 * cost / root.after || 0)}%`;

  function describe(frame) {
    const show = frame.isEstimate ? estimate : amount;
    const change = value => (value > 0 ? '+' : '') + show(value);
    const figures = isComparison ?
      `${show(frame.before)} → ${show(frame.after)} ` +
        `(${change(difference(frame.before, frame.after))}; its own code ${change(frame.change)})` :
      `${show(frame.after)} (${shareOfAll(frame.after)})`;
    const blame = frame.of?.culprit ? `. Its blame is ${signed(frame.of.blame)}` : '';
    return `${frame.isEstimate ? '≈ ' : ''}${figures}: ${frame.of?.short ?? frame.name}${blame}`;
  }

  function place(frame, left, width) {
    const mark = frame.change > 0 ? '▲ ' : frame.change < 0 ? '▼ ' : '';
    const strength = isComparison ?
      Math.sign(frame.change) * (0.3 + 0.7 * Math.abs(frame.change) / largestChange) :
      -0.25 - 0.75 * (1 - frame.children.reduce((sum, child) => sum + child.size, 0) / frame.size);
    frame.button = element('button', {
      class: `frame${matches(frame) ? ' matches' : ''}${frame.of?.culprit ? ' blamed' : ''}`,
      tabindex: frame === zoomed ? 0 : -1,
      style: `left:${100 * left}%; width:${100 * width}%; top:${frame.depth * frameHeight}px; ${tint(strength)}`,
      'aria-label': describe(frame),
      click: () => zoom(frame), keydown: event => step(event, frame),
      focus: () => status.replaceChildren(describe(frame)),
      // Not on entering, which also happens when a zoom puts another frame under the pointer.
      mousemove: () => status.replaceChildren(describe(frame)),
    }, width > 0.015 && mark + (frame.of?.short ?? frame.name));
    canvas.append(frame.button);
  }

  /** Gives the depth reached. */
  function placeWithCallees(frame, left) {
    place(frame, left, frame.size / zoomed.size);
    let deepest = frame.depth;
    for (const child of frame.children) {
      const width = child.size / zoomed.size;
      if (width >= narrowestFrame) deepest = Math.max(deepest, placeWithCallees(child, left));
      left += width;
    }
    return deepest;
  }

  function draw() {
    canvas.replaceChildren();
    for (let caller = zoomed.parent; caller; caller = caller.parent) place(caller, 0, 1);
    canvas.style.height = `${(placeWithCallees(zoomed, 0) + 1) * frameHeight}px`;
    const costOfMatches = (side, frame = root) => matches(frame) ? frame[side] :
      frame.children.reduce((sum, child) => sum + costOfMatches(side, child), 0);
    matched.textContent = wanted && (isComparison ?
      `${estimate(costOfMatches('before'))} → ${estimate(costOfMatches('after'))} matches` :
      `${shareOfAll(costOfMatches('after'))} matches`);
  }

  const framesOf = chosen => all.filter(({of}) => chosen && of === chosen);

  function zoom(frame) {
    if (frame !== root && !frame.of) return;
    go(frame.of ?? zoomed.of, framesOf(frame.of).indexOf(frame) + 1);
    zoomed.button.focus({preventScroll: true});
  }

  function zoomTo(chosen, number) {
    const frame = framesOf(chosen)[number - 1] ?? root;
    if (frame === zoomed) return;
    const hadFocus = canvas.contains(document.activeElement);
    zoomed = frame;
    draw();
    if (hadFocus) frame.button.focus({preventScroll: true});
    status.replaceChildren(describe(frame));
  }

  function step(event, frame) {
    const drawn = list => list.filter(other => other.button?.isConnected);
    const row = drawn(all).filter(other => other.depth === frame.depth);
    const next = {
      ArrowUp: frame.parent,
      ArrowDown: drawn(frame.children).sort((a, b) => b.size - a.size)[0],
      ArrowLeft: row[row.indexOf(frame) - 1],
      ArrowRight: row[row.indexOf(frame) + 1],
    };
    if (event.key === 'Escape') zoom(root);
    if (!(event.key in next)) return;
    event.preventDefault();
    next[event.key]?.button.focus();
  }

  draw();
  status.append('Click or Enter zooms, the arrow keys move, and Esc zooms out.');
  const legend = isComparison && element('span', {class: 'hint'}, 'Its own code costs ',
    element('span', {class: 'key', style: tint(1)}, '▲ more'), ' or ',
    element('span', {class: 'key', style: tint(-1)}, '▼ less'));
  const search = searchBox('Search the flame graph', text => {
    wanted = text;
    draw();
  });
  canvas.addEventListener('mouseleave', () => status.replaceChildren(describe(zoomed)));
  const node = element('div', {},
    element('div', {class: 'controls'}, search,
      element('button', {class: 'control', click: () => zoom(root)}, 'Zoom out'), legend, matched),
    canvas, status);
  return {node, zoomTo, isZoomed: () => zoomed !== root};
}
