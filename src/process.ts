import { VERSION } from './version.js';

const INTERRUPTED = 130;
const EXIT_GRACE_MS = 200;

/** Runs bbx as this process: its arguments, streams, signals and exit code. */
export async function runProcess(): Promise<void> {
  const argv = process.argv.slice(2);
  // Writers learn of a closed pipe from their callbacks; the event must not crash the process.
  process.stdout.on('error', () => undefined);
  if (argv.length === 1 && (argv[0] === '--version' || argv[0] === '-V')) {
    process.stdout.write(`${VERSION}\n`);
    process.exitCode = 0;
    return;
  }
  process.stderr.on('error', () => undefined);

  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      // The first signal asks for a clean stop; a second Ctrl+C insists.
      if (interruption.signal.aborted && name === 'SIGINT') process.exit(INTERRUPTED);
      interruption.abort();
    });
  }

  // Under `ulimit -v`, an HTTP parser fails to load, in a promise that nobody holds. The request that needs it says so.
  process.on('unhandledRejection', (error) => {
    if (!(error instanceof RangeError && /Wasm memory/.test(error.message))) throw error;
  });

  const [{ subscribe }, { EventEmitter }, { main }] = await Promise.all([
    import('node:diagnostics_channel'),
    import('node:events'),
    import('./main.js'),
  ]);
  subscribe('undici:client:beforeConnect', tuneEngine);
  EventEmitter.setMaxListeners(0, interruption.signal);

  // With DEV=true, Ink would look for React's developer tools. The programs that bbx starts still get it.
  const env = 'DEV' in process.env ? { ...process.env } : process.env;
  delete process.env.DEV;

  process.exitCode = await main(argv, {
    env,
    cwd: process.cwd(),
    stdin: process.stdin,
    stdout: process.stdout,
    stderr: process.stderr,
    signal: interruption.signal,
  });
  // A connection attempt or a read of standard input may linger. Exiting at once could cut piped output.
  setTimeout(() => process.stderr.write('', () => process.exit()), EXIT_GRACE_MS).unref();
}

/**
 * Optimising undici's WebAssembly parser takes longer than most commands run, and holds up the exit.
 * And a heap that may grow fourfold between collections would take a small computer's memory on a long listing.
 * So would a young generation that grows to 48 MB, although it holds only pages that were already used.
 * This comes as late as it can, since any V8 flag voids the code cache of the Node modules loaded after it.
 */
function tuneEngine(): void {
  process
    .getBuiltinModule('node:v8')
    .setFlagsFromString('--liftoff-only --heap-growing-percent=30 --semi-space-growth-factor=1');
}
