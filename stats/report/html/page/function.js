// One function: its callers, callees and source.

function changeCell(before, after) {
  const change = difference(before, after);
  return element('td', {class: `number ${toneOf(change)}`}, change !== 0 && signed(change));
}

function headingRow(figures, last) {
  const heading = title => element('th', {class: title === 'Self' ? 'number detail' : 'number'}, title);
  return element('thead', {}, element('tr', {}, figures.filter(Boolean).map(heading), element('th', {}, last)));
}

function callsTable(title, calls, showsChange, open) {
  const rank = ({before, after}) => showsChange ? Math.abs(difference(before, after)) : 0;
  const sorted = [...calls].sort((a, b) => rank(b) - rank(a) || b.after - a.after);
  const rows = sorted.map(({before, after, other}, index) => element('tr', {},
    showsChange && changeCell(before, after), element('td', {class: 'number'}, amount(after)),
    element('td', {class: 'name'},
      link(other.short, () => open(other), {title: other.name, tabindex: index === 0 ? 0 : -1}))));
  return rows.length > 0 && scroller(element('table', {},
    headingRow([showsChange && 'Change', 'Inclusive'], title), withArrowKeys(element('tbody', {}, rows))));
}

/** `strength` gives the colour of a line, from -1 to 1. */
function sourceTable({path, lines}, showsChange, strength, blame) {
  let last;
  const rows = lines.map(line => {
    const skips = last !== undefined && line.number > last + 1;
    if (line.number !== 0) last = line.number;
    const isBlamed = blame?.path === path && blame.line === line.number && line.number !== 0;
    return element('tr', {class: [skips && 'skips', isBlamed && 'blamed'].filter(Boolean).join(' ')},
      showsChange && changeCell(line.before, line.after),
      element('td', {class: 'number detail'}, line.self !== 0 && amount(line.self)),
      element('td', {class: 'number'}, line.after !== 0 && amount(line.after)),
      element('td', {class: 'number hint'}, line.isEdited === 1 && '* ', line.number !== 0 && line.number),
      element('td', {style: strength(line) ? tint(strength(line)) : undefined}, line.text));
  });
  return scroller(element('table', {class: 'source'},
    headingRow([showsChange && 'Change', 'Self', 'With calls', 'Line'], path), element('tbody', {}, rows)), 25);
}

function functionView(chosen, details, open) {
  const {isComparison} = details;
  // Where the text of the old lines is not known, those of an unchanged function have only moved.
  const isEdited = chosen.listings.some(({lines}) => lines.some(line => line.isEdited));
  const linesChange = isComparison && details.hasOldLines &&
    (chosen.change !== 0 || chosen.inclusiveChange !== 0 || isEdited);
  const callsChange = isComparison && details.hasOldCallCosts;
  const weight = ({before, after}) => linesChange ? difference(before, after) : -after;
  const heaviest = ({lines}) => lines.reduce((most, line) => Math.max(most, Math.abs(weight(line))), 0);
  const most = chosen.listings.reduce((high, listing) => Math.max(high, heaviest(listing)), 0);
  const rank = ({path}) => path === chosen.culprit?.path ? 0 : path.startsWith('/usr/') ? 2 : 1;
  const hint = linesChange ? 'The change is that of a line with its calls, and * marks an edited line.' : '';
  return element('div', {},
    element('h3', {class: 'name', tabindex: -1}, chosen.name),
    [...chosen.listings].sort((a, b) => rank(a) - rank(b) || heaviest(b) - heaviest(a))
      .map(listing => sourceTable(listing, linesChange, line => weight(line) / most, chosen.culprit)),
    element('p', {class: 'hint'}, chosen.listings.length > 0 ? hint : 'Its source is not at hand.'),
    element('div', {class: 'side-by-side'},
      callsTable('Called by', chosen.callers, callsChange, open),
      callsTable('Calls', chosen.callees, callsChange, open)));
}

/** Scrolls a long listing, and not the page, to the blamed line. */
function revealBlamedLine(panel) {
  const row = panel.querySelector('.blamed');
  const box = row?.closest('.scroller');
  if (row) box.scrollTop = row.offsetTop - box.clientHeight / 2;
}
