import { defineConfig } from 'vitest/config';

const tags = [{ name: 'slow', description: 'Left out of npm test, and run by npm run test:slow' }];

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**', 'test/history/**', 'test/reports/**', 'test/page/**'],
          testTimeout: Number(process.env.FUZZ_RUNS) ? 0 : 60_000,
        },
      },
      {
        test: {
          name: 'history',
          tags,
          include: ['test/history/*.test.ts', 'test/reports/*.test.ts'],
          setupFiles: 'test/support/install-stand-ins.ts',
          testTimeout: Number(process.env.FUZZ_RUNS) ? 0 : 120_000,
        },
      },
      {
        test: {
          name: 'page',
          tags,
          include: ['test/page/*.test.ts'],
          globalSetup: 'test/support/build-page-script.ts',
          maxConcurrency: 4,
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'e2e',
          tags,
          include: ['test/e2e/*.test.ts'],
          globalSetup: 'test/support/install.ts',
          testTimeout: 240_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
