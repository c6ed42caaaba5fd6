import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { expect, onTestFinished } from 'vitest';
import { connect } from '../../src/engine/connect.js';
import { chooseTarget } from '../../src/engine/target.js';
import { wordsFor } from '../../src/present/i18n.js';
import { openStore } from '../../src/store/store.js';
import { App } from '../../src/tui/app.js';
import { Root } from '../../src/tui/frame/root.js';
import { newUser, recordingStream } from './bbx.js';

export const KEYS = {
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  home: '\x1b[H',
  end: '\x1b[F',
  delete: '\x1b[3~',
  enter: '\r',
  tab: '\t',
  backspace: '\x7f',
  space: ' ',
};

export const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

/**
 * The screens on `mucua`, in English at 80x24. `as` logs in first, as the login screen would.
 * Pass the same `user` twice to come back to what the first run stored.
 */
export async function openScreens(
  mucua,
  {
    route,
    as,
    user = newUser({ mucua }),
    columns = 80,
    rows = 24,
    env = {},
    choices = {},
    isSlow = true,
  } = {},
) {
  const host = {
    env: { ...user.env, ...env },
    cwd: user.cwd,
    stdin: new PassThrough(),
    stdout: Object.assign(recordingStream(true), { columns, rows }),
    stderr: recordingStream(true),
    signal: new AbortController().signal,
  };
  const store = openStore(host.env);
  const settings = await store.settings.read();
  const target = chooseTarget(choices, host, settings);
  const connection = await connect({ host, store, target, choices: { waitSeconds: 0, ...choices } });
  if (as) await connection.session.logIn(as, { ana: 'semente', bento: 'raiz' }[as]);
  const app = new App({ connection, words: wordsFor('en-US'), settings, isSlow, route });
  await app.start();
  const ink = render(<Root app={app} />);

  let isOpen = true;
  async function close() {
    if (!isOpen) return;
    isOpen = false;
    ink.unmount();
    await app.stop();
    await connection.close();
  }
  onTestFinished(close);

  const text = () => stripVTControlCharacters(ink.lastFrame() ?? '');
  const screen = {
    app,
    user,
    text,
    /** What was sent to the terminal beside the frames. */
    written: host.stdout.text,
    raw: () => ink.lastFrame(),
    frames: ink.frames,
    /** Ends the screens as a dropped link does. */
    close,
    /** The line that the cursor is on: in a dialog, if one is open. */
    selected() {
      // eslint-disable-next-line no-control-regex -- only a dialog's selection is reversed
      const bar = /\x1b\[7m▸(.*?)\x1b\[27m/.exec(ink.lastFrame());
      return (app.dialogs.current.get() ? bar : /▸(.*)/.exec(text()))?.[1].trim() ?? '';
    },
    /** Sends bytes in one read, and waits until every key has acted. */
    async type(bytes) {
      app.input.feed(bytes);
      await app.keyboard.idle();
    },
    /** Keys by name (`enter`, `escape`, `ctrl+s`), or single characters. */
    async press(...names) {
      for (const name of names) {
        if (name === 'escape') app.keyboard.press({ name });
        else
          app.input.feed(
            name.startsWith('ctrl+') ? String.fromCharCode(name.charCodeAt(5) - 96) : (KEYS[name] ?? name),
          );
      }
      await app.keyboard.idle();
    },
    sees: (wanted) => expect.poll(text).toMatch(wanted),
    stopsSeeing: (unwanted) => expect.poll(text).not.toMatch(unwanted),
    /** Moves down a list, a form or a dialog to the line that holds `label`. */
    async moveTo(label) {
      for (let step = 0; step < 40 && !screen.selected().includes(label); step++) await screen.press('down');
      expect(screen.selected()).toContain(label);
    },
    async choose(label) {
      await expect.poll(() => app.dialogs.current.get() && screen.selected()).toBeTruthy();
      await screen.moveTo(label);
      await screen.press('enter');
    },
    /** Replaces the text of form fields, by label. */
    async fill(values) {
      for (const [label, value] of Object.entries(values)) {
        await screen.moveTo(label);
        await screen.type(`\x15${value && pasted(value)}`);
      }
    },
  };
  return screen;
}
