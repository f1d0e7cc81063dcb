// How the script that runs in each frame of the app is bundled.
export const PAGE_SCRIPT = {
  bundle: true,
  outfile: 'dist/src/page-script.js',
  platform: 'browser',
  target: 'es2022',
  format: 'iife',
  globalName: 'script',
  minify: true,
};
