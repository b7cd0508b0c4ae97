// A table that sorts and searches.

const rowsAtOnce = 200;

/**
 * A column has a `title`, the `key` of its value in an item, and perhaps a `sortKey`, `show(value, item)`,
 * `tone(value, item)` and a `kind`. Those without any value are left out, and on a narrow screen
 * each that `isDetail`. `open` gets the item whose name was chosen.
 */
function sortableTable({label, items, columns, open}) {
  columns = columns.filter(column => column && items.some(item => (item[column.key] ?? '') !== ''));
  const body = withArrowKeys(element('tbody'));
  const count = element('span', {class: 'hint', 'aria-live': 'polite'});
  let sorted = items;
  let words = [];
  let shown = rowsAtOnce;
  let current;
  const more = element('button', {class: 'control', click: () => draw(shown * 5)}, 'Show more');

  function cell(column, item) {
    const value = item[column.key];
    if (value === undefined) return element('td', {class: column.isDetail ? 'detail' : undefined});
    const text = column.show ? column.show(value, item) : value;
    const classes = [column.kind ?? 'number', column.tone?.(value, item), column.isDetail ? 'detail' : ''];
    if (column.key !== 'name') return element('td', {class: classes.join(' ')}, text);
    return element('td', {class: 'name wide'},
      link(text, () => open(item), {title: value, tabindex: -1}));
  }

  function mark() {
    for (const row of body.rows) {
      if (row.item === current) row.setAttribute('aria-current', 'true');
      else row.removeAttribute('aria-current');
    }
  }

  function draw(limit = rowsAtOnce) {
    shown = limit;
    const found = sorted.filter(item => {
      const text = `${item.name} ${item.short ?? ''} ${item.object ?? ''} ${item.verdict ?? ''}`.toLowerCase();
      return words.every(word => text.includes(word));
    });
    body.replaceChildren(...found.slice(0, shown).map(item =>
      Object.assign(element('tr', {}, columns.map(column => cell(column, item))), {item})));
    count.textContent = `${amount(body.rows.length)} of ${amount(items.length)}`;
    body.querySelector('button')?.setAttribute('tabindex', 0);
    more.hidden = found.length <= shown;
    box.update();
    mark();
  }

  function sortBy(column, heading) {
    const was = heading.getAttribute('aria-sort');
    const rises = was ? was === 'descending' : Boolean(column.kind);
    const compare = column.kind ? compareNaturally : (a, b) => a - b;
    const value = item => column.key === 'name' ? item.short ?? item.name : item[column.sortKey ?? column.key];
    const lacks = item => (value(item) ?? '') === '';
    sorted = [...items].sort((a, b) => lacks(a) || lacks(b) ? lacks(a) - lacks(b) :
      (rises ? 1 : -1) * compare(value(a), value(b)));
    for (const other of heading.parentNode.children) other.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', rises ? 'ascending' : 'descending');
    draw();
    body.closest('.scroller').scrollTop = 0;
  }

  const headings = columns.map(column => element('th',
    {class: `${column.kind ? '' : 'number'} ${column.isDetail ? 'detail' : ''}`, scope: 'col'},
    link(column.title, event => sortBy(column, event.target.parentNode))));
  const search = searchBox(`Search ${label}`, text => {
    words = text.split(/\s+/);
    draw();
  });
  const box = scroller(element('table', {class: 'sortable', 'aria-label': label},
    element('thead', {}, element('tr', {}, headings)), body));
  draw();
  return {
    node: element('div', {}, element('div', {class: 'controls'}, search, count, more), box),
    select(item) {
      current = item;
      mark();
    },
  };
}

addEventListener('keydown', event => {
  if (event.key !== '/' || event.target.matches?.('input, select')) return;
  event.preventDefault();
  document.querySelector('input[type=search]')?.focus();
});
