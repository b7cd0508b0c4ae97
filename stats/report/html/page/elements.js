// Building elements, and writing numbers. Text only ever becomes a text node or an attribute.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function shape(tag, attributes, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function link(text, click, attributes = {}) {
  return element('button', {class: 'plain', click, ...attributes}, text);
}

function searchBox(label, onText) {
  return element('input', {
    type: 'search', placeholder: label, 'aria-label': label,
    input: event => onText(event.target.value.trim().toLowerCase()),
  });
}

function embedded(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

/** Cuts a flat list into objects with these keys. */
function records(values, ...keys) {
  return Array.from({length: values.length / keys.length}, (_, index) =>
    Object.fromEntries(keys.map((key, at) => [key, values[index * keys.length + at]])));
}

/** Sums of shares leave dust in the last bits, which is no change. */
function difference(before, after) {
  return Math.abs(after - before) > 1e-12 * Math.abs(before) ? after - before : 0;
}

const twoDecimals = new Intl.NumberFormat('en-US', {maximumFractionDigits: 2});
const threeDigits = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 3});

function amount(value) {
  return (Math.abs(value) < 1 ? threeDigits : twoDecimals).format(value || 0);
}

/** Whole, or for a small one its first digits. */
function estimate(value) {
  return Math.abs(value) < 100 ? threeDigits.format(Number(value.toPrecision(2)) || 0) : amount(Math.round(value));
}

const compareNaturally = new Intl.Collator('en', {numeric: true}).compare;

function signed(value) {
  return (value > 0 ? '+' : '') + amount(value);
}

function countOf(count, thing) {
  return `${amount(count)} ${thing}${count === 1 ? '' : 's'}`;
}

function percent(fraction) {
  return signed(100 * fraction) + '%';
}

function duration(nanoseconds) {
  const unit = Math.min(Math.max(Math.floor(Math.log10(nanoseconds) / 3), 0), 3);
  return `${threeDigits.format(nanoseconds / 1000 ** unit)} ${['ns', 'µs', 'ms', 's'][unit]}`;
}

function toneOf(change) {
  return change > 0 ? 'bad' : change < 0 ? 'good' : '';
}

/** `strength` is from -1 to 1. */
function tint(strength) {
  const colour = strength > 0 ? '--more' : '--less';
  const share = Math.round(100 * Math.min(Math.abs(strength) || 0, 1));
  return `background: color-mix(in srgb, var(${colour}) ${share}%, var(--neutral));`;
}

function list(lines, most = 5) {
  const items = some => some.map(line => element('li', {}, line));
  if (lines.length <= most + 1) return element('ul', {}, items(lines));
  return element('ul', {}, items(lines.slice(0, most)), element('li', {}, element('details', {},
    element('summary', {}, `${amount(lines.length - most)} more`), element('ul', {}, items(lines.slice(most))))));
}

/** Scrolls to it, and takes the keyboard along. */
function reveal(node) {
  node.scrollIntoView();
  node.focus({preventScroll: true});
}

/**
 * The address names what is open, so a link holds in a later report, and Back undoes a step. Calls
 * `show` with its parameters, now and whenever they change, and gives a function that changes them.
 */
function followAddress(show) {
  let followed;
  function follow() {
    if (followed === location.hash) return;
    followed = location.hash;
    show(new URLSearchParams(location.hash.slice(1)));
  }
  addEventListener('hashchange', follow);
  follow();
  return parameters => {
    // Not pushState, which a sandboxed page is refused.
    location.hash = new URLSearchParams(parameters);
    followed = undefined;
    follow();
  };
}

/** A long table scrolls within the page, and a button below it says so. */
function scroller(table, rowsInView = 9) {
  const box = element('div', {class: 'scroller'}, table);
  const button = element('button', {class: 'control all-rows', click: () => {
    box.classList.toggle('whole');
    node.update();
  }});
  const node = element('div', {}, box, button);
  node.update = () => {
    const rows = table.tBodies[0].rows.length;
    button.hidden = rows <= rowsInView;
    box.classList.toggle('short', button.hidden);
    button.textContent = box.classList.contains('whole') ? '▴ Show fewer rows' : `▾ Show all ${amount(rows)} rows`;
  };
  node.update();
  return node;
}

/** Makes the buttons of a table's body one stop for Tab, with the arrow keys within. */
function withArrowKeys(body) {
  body.addEventListener('focusin', event => {
    body.querySelector('[tabindex="0"]')?.setAttribute('tabindex', -1);
    event.target.setAttribute('tabindex', 0);
  });
  body.addEventListener('keydown', event => {
    const cell = event.target.closest('td');
    const [row, column] = [cell.parentNode.sectionRowIndex, cell.cellIndex];
    const last = body.rows.length - 1;
    const place = {
      ArrowUp: [row - 1, column], ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
      PageUp: [Math.max(row - 8, 0), column], PageDown: [Math.min(row + 8, last), column],
      Home: [0, column], End: [last, column],
    }[event.key];
    const next = place && body.rows[place[0]]?.cells[place[1]]?.querySelector('button');
    if (!next) return;
    event.preventDefault();
    next.focus({preventScroll: true});
    next.closest('td').scrollIntoView({block: 'nearest', inline: 'nearest'});
  });
  return body;
}

/** One part of the report that the terminal shows too. */
function block(content) {
  if ('title' in content) return element('h1', {class: content.tone}, content.title);
  if (content.code) return element('pre', {}, content.code.join('\n'));
  if (content.lines) return list(content.lines);
  const classOf = (heading, kind) => heading === 'Old' || heading === 'New' ? `${kind} detail` : kind;
  const row = (tag, cells) => element('tr', {},
    content.columns.map(([heading, kind], index) => element(tag, {class: classOf(heading, kind)}, cells[index])));
  const headings = content.columns.map(([heading]) => heading);
  return scroller(element('table', {},
    headings.some(Boolean) && element('thead', {}, row('th', headings)),
    element('tbody', {}, content.rows.map(cells => row('td', cells)))));
}
