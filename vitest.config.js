import { defineConfig } from 'vitest/config';

export default defineConfig({
  oxc: { jsx: { runtime: 'automatic' } },
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    coverage: { include: ['src/**'], reporter: ['text', 'html'] },
    globalSetup: 'test/support/seed-once.ts',
    // Tests mostly wait on their own servers, so even two cores have room for more than one at a time.
    maxWorkers: 2,
    // Only a guard against hangs: no test measures time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 15 } },
  },
});
