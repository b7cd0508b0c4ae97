// Edits, old beside new, with their prices in the margin.

/** Marks what lies between the start and the end that `text` shares with `other`. */
function markedText(text, other) {
  if (other === undefined) return text;
  const most = Math.min(text.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && text[start] === other[start]) ++start;
  while (start + end < most && text.at(-1 - end) === other.at(-1 - end)) ++end;
  const middle = text.slice(start, text.length - end);
  return [text.slice(0, start), middle && element('mark', {}, middle), text.slice(text.length - end)];
}

function editView(edit) {
  const [before, after] = [edit.old_text, edit.new_text].map(text => text === '' ? [] : text.split('\n'));
  const row = (kind, number, text) => element('tr', {class: kind},
    element('td', {class: 'number hint'}, number), element('td', {}, {old: '−', new: '+'}[kind]), element('td', {}, text));
  function side(kind, lines, others, first) {
    const number = offset => first && first + offset;
    const isPaired = lines.length === others.length;
    const edited = first ? lines.map((text, at) => row(kind, number(at), markedText(text, isPaired ? others[at] : undefined))) :
      [row(kind, undefined, '(a saved result does not hold the old text)')];
    return element('div', {class: 'side'}, element('table', {'aria-label': `${kind} text`}, element('tbody', {},
      edit.above.map((text, at) => row('', number(at - edit.above.length), text)), edited,
      Array.from({length: others.length - edited.length}, () => row('gap', undefined, ' ')),
      edit.below.map((text, at) => row('', number(lines.length + at), text)))));
  }
  return element('div', {class: 'edit'}, element('div', {class: 'name place'}, `${edit.file}:${edit.line}`),
    side('old', before, after, edit.old_first_line), side('new', after, before, edit.first_line));
}

/** `find` takes a benchmark's name, and gives its old count, whether it fails, and how to open it. */
function causeView(cause, find) {
  const prices = cause.benchmarks.map(price => ({...price, ...find(price.name)}))
    .map(price => ({...price, share: price.delta / Math.max(price.before, 1)}))
    .sort((a, b) => Math.abs(b.share) - Math.abs(a.share));
  const priceLine = ({name, delta, share, fails, open}) => element('span', {},
    element('strong', {class: toneOf(delta)}, `${signed(delta)} (${percent(share)})`), ' in ',
    link((fails ? '✗ ' : '') + name, open, {class: 'plain name'}));
  const others = (cause.together_with ?? []).map(editView);
  return element('div', {class: 'cause', tabindex: -1},
    element('div', {class: 'margin'}, element('div', {class: 'hint'}, cause.proven ? 'Proven cause' : 'Likely cause'),
      list(prices.map(priceLine), 3)),
    element('div', {}, editView(cause), others.length > 0 &&
      element('details', {}, element('summary', {}, `Together with ${countOf(others.length, 'edit')}`), others)));
}

function diffView(causes, otherEdits, find) {
  const nodes = causes.map(cause => cause.node = causeView(cause, find));
  const most = otherEdits.length === 100 ? 'The first ' : '';
  return element('div', {class: 'diff'}, nodes, otherEdits.length > 0 && element('details', {},
    element('summary', {}, `${most}${countOf(otherEdits.length, 'other edit')}, with no price found`),
    otherEdits.map(editView)));
}
