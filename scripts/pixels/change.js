// A support file that makes one small, seeded change to the page before each human check, when CHANGE_SEED is set.
import { AfterStep, BeforeStep } from '@cucumber/cucumber';

/** Runs in the page. Picks a piece of text that can be seen, and returns what it did to it. */
function change(seed) {
  const root = (location.pathname === '/admin' && document.querySelector('table')) || document.body;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const range = new Range();
    range.selectNodeContents(node);
    const { left, top, width, height } = range.getClientRects()[0] ?? {};
    const onTop = width > 0 && document.elementFromPoint(left + width / 2, top + height / 2) === node.parentElement;
    const shows =
      onTop &&
      node.parentElement.checkVisibility({ opacityProperty: true }) &&
      !node.parentElement.closest('[data-verify-mask]');
    if (shows && /^\s*\w\w/.test(node.data)) texts.push(node);
  }
  const node = texts[(Math.imul(seed, 2654435761) >>> 8) % texts.length];
  const span = document.createElement('span');
  const original = node.data;
  node.replaceWith(span);
  span.append(node);
  const [red, ...rest] = getComputedStyle(span)
    .color.match(/[\d.]+/g)
    .map(Number);
  const changes = {
    'a recolour by 3 levels of red': () =>
      span.style.setProperty('color', `rgb(${[red > 127 ? red - 3 : red + 3, ...rest]})`),
    'one character': () => node.replaceData(original.search(/\w/), 1, /^\s*7/.test(original) ? '1' : '7'),
    'a shift by one pixel': () => Object.assign(span.style, { position: 'relative', left: '1px' }),
    'invisible text': () => span.style.setProperty('color', 'transparent'),
    'a faint background': () => span.style.setProperty('background', '#ff00ff05'),
    'a font half a pixel larger': () => span.style.setProperty('font-size', 'calc(1em + 0.5px)'),
  };
  const kind = Object.keys(changes)[seed % 6];
  changes[kind]();
  window.undoChange = () => span.replaceWith(Object.assign(node, { data: original }));
  return `${kind} in "${original.trim().slice(0, 30)}"`;
}

let seed = Number(process.env.CHANGE_SEED ?? 0);
const applies = ({ text }) => seed > 0 && text.startsWith('ask the human');

BeforeStep(async function ({ pickleStep }) {
  if (!applies(pickleStep)) return;
  // The app's own late redraws would wipe the change out.
  await this.page.waitForTimeout(1200);
  console.log(`changed: ${await this.page.evaluate(change, seed++)}`);
});

AfterStep(async function ({ pickleStep }) {
  if (applies(pickleStep)) await this.page.evaluate(() => window.undoChange());
});
