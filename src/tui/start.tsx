import { PassThrough, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { render } from 'ink';
import { Failure } from '../domain/failure.js';
import type { ScreensRequest } from '../present/screens-request.js';
import { App } from './app.js';
import { Root } from './frame/root.js';
import type { Terminal } from './terminal/terminal.js';

const LAST_KEYS_MS = 2000;

/** Runs the screens until they end. A change of mucua reopens them there. */
export async function startScreens(request: ScreensRequest): Promise<void> {
  let next = await runScreens(request);
  while (next) {
    const { connection } = next;
    next = await runScreens({ ...request, ...next }).finally(() => connection.close());
  }
}

/** Leaves the terminal as it was found, however the screens end. */
async function runScreens(request: ScreensRequest): Promise<App['successor']> {
  const app = new App(request);
  const { terminal, ending } = app;
  const { stdin, signal } = request.connection.host;
  const cut = (): void => ending.set(ending.get() ?? 'cut');
  const onCrash = (): void => {
    terminal.release();
    app.saver.flush();
  };

  await app.start();
  const ended = new Promise<void>((resolve) => ending.subscribe(resolve));
  signal.addEventListener('abort', cut);
  stdin.on('end', cut).on('error', cut);
  process.on('exit', onCrash);
  if (signal.aborted) cut();

  // `debug` makes Ink hand over each whole frame as it is, for the painter to compare.
  const ink = render(<Root app={app} />, {
    ...inkStreams(terminal),
    debug: true,
    exitOnCtrlC: false,
    patchConsole: false,
  });
  try {
    terminal.take((bytes) => app.input.feed(bytes));
    await Promise.race([ended, ink.waitUntilExit()]);
  } catch (error) {
    ending.set('crashed');
    throw error;
  } finally {
    terminal.release();
    // Keys that arrived before the link dropped still belong in the draft.
    if (ending.get() === 'cut') await Promise.race([app.keyboard.idle(), sleep(LAST_KEYS_MS)]);
    ink.unmount();
    await app.stop();
    process.off('exit', onCrash);
    signal.removeEventListener('abort', cut);
    stdin.off('end', cut);
  }
  if (ending.get() !== 'quit') throw new Failure('interrupted', {});
  return app.successor;
}

/** Ink never touches the real terminal: it draws into the painter and hears only what its widgets need. */
function inkStreams(terminal: Terminal): { stdout: NodeJS.WriteStream; stdin: NodeJS.ReadStream } {
  const stdout = new Writable({
    decodeStrings: false,
    write(frame: string, _encoding, done) {
      terminal.show(frame);
      done();
    },
  });
  Object.defineProperty(stdout, 'columns', { get: () => terminal.size.get().columns });
  const nothing = (): undefined => undefined;
  const stdin = Object.assign(new PassThrough(), {
    isTTY: true,
    setRawMode: nothing,
    ref: nothing,
    unref: nothing,
  });
  return { stdout: stdout as NodeJS.WriteStream, stdin: stdin as unknown as NodeJS.ReadStream };
}
