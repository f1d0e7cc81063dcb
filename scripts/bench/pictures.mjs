// Our row-by-row PNG code beside sharp, each in a process of its own: joining a page's windows, and reading the result.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { run } from '../lib/project.mjs';
import { benchEnv, median, PAIRS } from './measure.mjs';

const lines = (from) =>
  Array.from(
    { length: 28 },
    (_, n) => `<text x="20" y="${25 * n + 25}">Order ${from + n}: a teapot, ${n * 7}.50</text>`,
  );

const source = (path) => JSON.stringify(new URL(`../../dist/src/${path}`, import.meta.url).href);
const script = (work) => `import { readFileSync } from 'node:fs';
const [windows, scale] = process.argv.slice(2).map(Number);
const [width, height] = [1280, 720 * windows];
const pngs = Array.from({ length: windows }, (_, at) => readFileSync('window-' + scale + '-' + (at % 4) + '.png'));
const since = performance.now();
${work}
console.log(JSON.stringify([performance.now() - since, process.resourceUsage().maxRSS / 1024]));`;

const SCRIPTS = {
  ours: script(`const { joinPicture } = await import(${source('capture/join-picture.js')});
const { rowsOf } = await import(${source('changes/png-rows.js')});
const pieces = pngs.map((png, at) => ({ png, rect: { x: 0, y: 720 * at, width, height: 720 } })).map((shot) => ({ shot, rect: shot.rect }));
for await (const row of rowsOf(await joinPicture({ width, height, parts: [], masks: [], pieces }, new Map())));`),
  sharp: script(`const { default: sharp } = await import(${JSON.stringify(import.meta.resolve('sharp'))});
sharp.cache(false);
const inputs = [];
for (const png of pngs) inputs.push(scale > 1 ? await sharp(png).resize(width).png({ compressionLevel: 0 }).toBuffer() : png);
const joined = await sharp(windows > 1 ? inputs : inputs[0], windows > 1 ? { join: { across: 1 } } : {}).png({ compressionLevel: 4 }).toBuffer();
await sharp(joined).raw().toBuffer();`),
};

export async function pictures(e2e) {
  for (const scale of [1, 2])
    for (const at of [0, 1, 2, 3]) {
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="1280" height="720" font-size="15">${lines(28 * at).join('')}</svg>`;
      const picture = sharp(Buffer.from(svg), { density: 72 * scale }).flatten({ background: 'white' });
      await picture.toFile(join(e2e, `window-${scale}-${at}.png`));
    }
  for (const [name, text] of Object.entries(SCRIPTS)) writeFileSync(join(e2e, `${name}.mjs`), text);
  for (const [windows, scale] of [
    [4, 1],
    [42, 1],
    [4, 2],
  ]) {
    const figures = { ours: [], sharp: [] };
    for (let pair = 0; pair < PAIRS; pair++)
      for (const name of Object.keys(figures)) {
        const { output } = await run(process.execPath, [`${name}.mjs`, windows, scale], { cwd: e2e, env: benchEnv() });
        figures[name].push(JSON.parse(output));
      }
    const words = (all) =>
      ['ms', 'MB'].map((unit, at) => `${Math.round(median(all.map((each) => each[at])))} ${unit}`).join(' and ');
    console.log(`${windows} windows at scale ${scale}: ours ${words(figures.ours)}, sharp ${words(figures.sharp)}`);
  }
}
