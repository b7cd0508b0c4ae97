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

/** Does what Back would. Chromium never writes out a page that really went back. */
function returnTo(hash) {
  location.replace(hash);
  dispatchEvent(new HashChangeEvent('hashchange'));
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

try {
  run();
  see('requests', performance.getEntriesByType('resource').length);
} catch (error) {
  see('broken', error.stack);
}
document.body.replaceChildren(`[[${encodeURIComponent(seen.join('\n') + '\n')}]]`);
