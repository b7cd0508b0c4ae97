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

try {
  run();
  see('requests', performance.getEntriesByType('resource').length);
} catch (error) {
  see('broken', error.stack);
}
document.body.replaceChildren(`[[${encodeURIComponent(seen.join('\n') + '\n')}]]`);
