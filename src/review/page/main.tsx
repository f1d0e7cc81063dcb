// Starts the review page.
import { render } from 'preact';
import { onKey } from './keys.js';
import { Page } from './page.js';
import { App } from './views/app.js';

const page: Page = new Page(() => render(<App page={page} />, document.body));

document.getElementById('no-script')?.remove();
// The last screen says whether the answers are saved.
document.addEventListener('close', () => page.store.set({}), true);
document.addEventListener('keydown', (event) => onKey(page, event));
await page.drafts.load();
await page.navigator.start();
