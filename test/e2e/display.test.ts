/** @module-tag slow */
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { browserPath } from '../support/browser.ts';
import { folder } from '../support/folder.ts';
import { startXvfb } from '../support/process.ts';
import { ask, project, visit } from '../support/project.ts';

const RETINA = '--force-device-scale-factor=2';
const PAGE = `<h1>Prices</h1><p style="font-size: 13.3px">A mug costs 4.50</p>
  <script>document.body.append('Scale ' + devicePixelRatio)</script>`;

const onBothDevices = () =>
  project({
    scenarios: {
      desktop: [visit(), 'check "scale" 1', ask('1.01')],
      '@phone phone': [visit(), 'check "scale" 3', ask('2.01')],
    },
    pages: { '/': PAGE },
    steps: `cv.configureBrowser('@phone', { device: 'iPhone 13' });
      if (process.env.RETINA) cv.configureBrowser({ launch: { args: ['${RETINA}'] } });
      cv.registerCheck('scale', async ({ page }, { trailing }) => String(await page.evaluate('devicePixelRatio')) === trailing);`,
    env: { SKIP_FRESH_PASSES: 1 },
  });

test.skipIf(process.platform !== 'linux')(
  'a pass from a Retina display is reused headless, on later code',
  async () => {
    const p = await onBothDevices();
    const retina = await p.run({ env: { $HEADLESS: 0, $DISPLAY: await startXvfb(), $GDK_SCALE: 2, $RETINA: 1 } });
    expect(retina.asked.map(({ picture }) => picture.width)).toEqual([1280, 390]);
    p.write({ 'later.txt': '' });
    expect(await p.run()).toMatchObject({ banner: 'PASSED', ids: [] });
  },
);

test('a pass from a browser that keeps its own scale is carried over', async () => {
  const p = await onBothDevices();
  const path = join(folder({ browser: `#!/bin/sh\nexec "${browserPath()}" "$@" ${RETINA}` }), 'browser');
  chmodSync(path, 0o755);
  expect((await p.run({ env: { BROWSER_PATH: path } })).ids).toEqual(['1.01', '2.01']);
  expect(await p.run()).toMatchObject({ banner: 'PASSED', ids: [] });
  expect(p.rows().at(-1).notes).toContain('display scale 2');
});

test('text on a phone is the same whether or not an SVG image was laid out before it', async () => {
  const image = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')}`;
  const texts = [12, 13, 14, 15, 17, 18].map(
    (size) => `<p style="font: ${size}px sans-serif; width: 20ch">A mug costs 4.50</p>`,
  );
  const page = (first) => `<body><script type="module">
    const image = Object.assign(new Image(), { src: '${image}' });
    await image.decode();
    document.body.append('x');
    document.body.offsetHeight;
    if (${first}) document.createElement('canvas').getContext('2d').drawImage(image, 0, 0, 30, 30);
    document.body.innerHTML = '${texts.join('')}';
    document.body.offsetHeight;
  </script>`;
  const p = await project({
    scenarios: { phone: [visit(), ask('1.01')] },
    pages: { '/': page(false) },
    files: { 'cabinet-verify.json': '{"views": {"phone": {"device": "iPhone 13"}}}' },
    env: { SKIP_FRESH_PASSES: 1 },
  });
  await p.run();
  p.pages['/'] = page(true);
  expect(await p.run()).toMatchObject({ banner: 'PASSED', ids: [] });
});
