import { runCommandLine } from './cli/run.js';
import type { ExitCode } from './domain/exit.js';
import type { Host } from './engine/target.js';

/** Joins the parts that may not import each other, each loaded only when needed. */
export function main(argv: string[], surroundings: Omit<Host, 'startPractice'>): Promise<ExitCode> {
  const host: Host = {
    ...surroundings,
    startPractice: async (options) => (await import('./demo/server.js')).startPracticeMucua(options),
  };
  return runCommandLine(argv, host, async (request) =>
    (await import('./tui/start.js')).startScreens(request),
  );
}
