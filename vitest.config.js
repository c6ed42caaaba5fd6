import { defineConfig } from 'vitest/config';

export default defineConfig({
  oxc: { jsx: { runtime: 'automatic' } },
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    // Tests mostly wait on their own servers, so even two cores have room for more than one at a time.
    maxWorkers: 3,
    // Only a guard against hangs: no test measures time.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 15 } },
  },
});
