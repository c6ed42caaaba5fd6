import { afterEach, vi } from 'vitest';

// Vitest has settings that restore mocks and variables, but none for timers.
afterEach(() => void vi.useRealTimers());
