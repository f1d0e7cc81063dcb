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

// The same for the one that sets the date in each frame and worker.
export const CLOCK_SCRIPT = { ...PAGE_SCRIPT, outfile: 'dist/src/clock-script.js' };

// The same for the page's script with the recorder in it.
export const RECORDER_SCRIPT = { ...PAGE_SCRIPT, outfile: 'dist/src/recorder-script.js' };
