import { defineConfig } from 'vitest/config';

const ALL = 'test/**/*.test.{ts,tsx}';
/** They replace a module, which the next file in the same worker would inherit. */
const ISOLATED = ['test/upload/refused-deletions.test.ts'];

export default defineConfig({
  oxc: { jsx: { runtime: 'automatic' } },
  test: {
    projects: [
      // The files share one copy of the source, since loading it for each is slow.
      { extends: true, test: { name: 'shared', include: [ALL], exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
    coverage: { include: ['src/**'], reporter: ['text', 'html'] },
    setupFiles: 'test/support/setup.ts',
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    globalSetup: 'test/support/seed-once.ts',
    // Tests mostly wait on their own servers, so even two cores have room for more than one at a time.
    maxWorkers: 3,
    // Only a guard against hangs: no test measures time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 15 } },
  },
});
