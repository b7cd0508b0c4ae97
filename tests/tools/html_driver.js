// Runs after the report's own script. Each test supplies `run`, which uses the page as a reader
// would; what it sees is left in the page for the test to read.

const seen = [];
const all = selector => [...document.querySelectorAll(selector)];
const see = (label, value) => seen.push(`${label}=${value}`);
const texts = selector => all(selector).map(node => node.textContent).join('|');
const withText = (selector, text) => all(selector).find(node => node.textContent.includes(text));
const press = key => document.activeElement.dispatchEvent(
  new KeyboardEvent('keydown', {key, bubbles: true, cancelable: true}));

function type(label, text) {
  const box = document.querySelector(`input[aria-label="${label}"]`);
  box.value = text;
  box.dispatchEvent(new Event('input'));
}

function isInView(node) {
  const {top} = node.getBoundingClientRect();
  return top > -1 && top < innerHeight;
}

function goBack() {
  return new Promise(resolve => {
    addEventListener('hashchange', event => event.oldURL.endsWith(left) && resolve());
    const left = location.hash;
    history.back();
  });
}

/** A copy of the page as it is now: the browser's own window cannot be that narrow. */
function inFrameOfWidth(width) {
  const frame = Object.assign(document.createElement('iframe'), {width, height: 800});
  document.body.append(frame);
  const {head, body} = frame.contentDocument;
  head.append(all('style')[0].cloneNode(true));
  body.append(all('header')[0].cloneNode(true), all('main')[0].cloneNode(true));
  return frame.contentDocument;
}

run().then(() => see('requests', performance.getEntriesByType('resource').length), error => see('broken', error.stack))
  .then(() => document.body.replaceChildren(`[[${encodeURIComponent(seen.join('\n') + '\n')}]]`));
