import { toFailure } from '../domain/failure.js';
import { refOf } from '../domain/saber.js';
import { type Connection, withListener, withScope } from '../engine/connection.js';
import type { Words } from '../present/i18n.js';
import { safeLine } from '../present/safe.js';
import type { ScreensRequest } from '../present/screens-request.js';
import type { Settings } from '../store/settings.js';
import { trailFile } from '../store/small-files.js';
import { advise } from './kit/advice.js';
import { eventText } from './kit/job-text.js';
import { ROUTES } from './routes/table.js';
import { Dialogs } from './state/dialogs.js';
import { type Job, Jobs, progressMs } from './state/jobs.js';
import { Keyboard } from './state/keyboard.js';
import { Navigation } from './state/navigation.js';
import { Saver } from './state/saver.js';
import { SessionWatch } from './state/session-watch.js';
import { Watched } from './state/watched.js';
import { KeyDecoder } from './terminal/key-decoder.js';
import { Terminal } from './terminal/terminal.js';

/** Shown above the footer, until the next key. */
export interface Flash {
  tone: 'good' | 'bad' | 'plain' | 'busy';
  text: string;
  /** What to do about it. */
  next?: string;
  /** Makes a wait one that Esc ends, and that no other key gets past. */
  stop?(): void;
}

export interface Playing {
  smid: string;
  title: string;
  stop(): void;
}

/** `quit` was asked for; `cancelled` is Ctrl+C; `cut` is a signal or a lost terminal, and is resumed next time. */
export type Ending = 'quit' | 'cancelled' | 'cut' | 'crashed';

/** Everything the screens share. It knows nothing of React. */
export class App {
  /** For browsing: it lets an idle session expire, as the website does. */
  readonly connection: Connection;
  readonly isSlow: boolean;
  readonly words: Watched<Words>;
  readonly settings: Settings;
  readonly flash = new Watched<Flash | undefined>(undefined);
  /** Goes up when the mucua's content or our view of it has changed, so that screens load again. */
  readonly edition = new Watched(0);
  /** A failure fills the screen, so nothing on it comes from the offline copy. */
  readonly isTroubled = new Watched(false);
  readonly playing = new Watched<Playing | undefined>(undefined);
  readonly ending = new Watched<Ending | undefined>(undefined);
  readonly dialogs = new Dialogs();
  readonly keyboard = new Keyboard((error) => this.fail(error));
  readonly saver = new Saver((error) => this.fail(error));
  readonly terminal: Terminal;
  readonly navigation: Navigation;
  readonly jobs: Jobs;
  readonly watch: SessionWatch;
  readonly input = new KeyDecoder((key) => {
    if (this.flash.get()?.tone !== 'busy') this.flash.set(undefined);
    this.keyboard.press(key);
  });
  /** The entry of the history that a job's result offered to undo, until something else changes. */
  undoId: string | undefined;
  /** Where the screens reopen once they have ended, after a change of mucua. */
  successor: Pick<ScreensRequest, 'connection' | 'route' | 'words'> | undefined;
  /** The smids of the items whose copies are known to have been asked for. */
  readonly requested = new Set<string>();
  readonly #route: string | undefined;

  constructor({ connection, words, settings, isSlow, route }: ScreensRequest) {
    this.connection = withScope(connection, { passive: true });
    this.isSlow = isSlow;
    this.words = new Watched(words);
    this.settings = settings;
    this.#route = route;
    this.terminal = new Terminal(connection.host);
    this.jobs = new Jobs(connection, isSlow, (job) => this.#announce(job));
    this.watch = new SessionWatch(this.connection);
    this.navigation = new Navigation(ROUTES, (loading, isBack) => {
      this.keyboard.hold(loading.catch((error: unknown) => this.fail(error)));
      this.rememberPlace();
      if (!isBack) void this.watch.check();
    });
  }

  /** Resolves when the first screen is ready to be drawn. */
  async start(): Promise<void> {
    const { session, folders } = this.connection;
    this.navigation.start(this.#route, trailFile(folders).read());
    this.watch.start();
    this.connection.events.on('aftermath', (kind, item) =>
      this.say(
        'bad',
        this.words.get().t(`warning.${kind}`, { title: item.title, noun: item.kind, ref: refOf(item) }),
      ),
    );
    this.connection.events.on('unrecorded', () =>
      this.say('bad', this.words.get().t('warning.history_unrecorded', { reason: '' }).trim()),
    );
    this.connection.events.on('held', ({ title }, why) => {
      const { t } = this.words.get();
      this.say(
        'bad',
        `${safeLine(title)}: ${t('gate.is_held', { why: why.map((each) => t(`gate.why.${each}`)).join('; ') })}`,
      );
    });
    let username = session.username;
    session.subscribe((change) => {
      if (change === 'expiry' && !session.renewsItself) this.say('bad', this.words.get().t('session.ended'));
      if (username !== session.username) this.changed();
      username = session.username;
    });
    await this.keyboard.idle();
  }

  async stop(): Promise<void> {
    this.input.stop();
    this.playing.get()?.stop();
    this.flash.get()?.stop?.();
    // A job may be waiting for an answer.
    this.dialogs.current.get()?.close();
    this.watch.stop();
    this.saver.flush();
    const ending = this.ending.get();
    // Reopening the screen that crashed could crash again, for good.
    if (ending && ending !== 'cut') trailFile(this.connection.folders).remove();
    await this.jobs.stopAll();
  }

  get drawsPictures(): boolean {
    return this.settings.pictures !== 'off';
  }

  /** Ends these screens, and opens others on `connection`, which they will close. */
  reopen(connection: Connection, route: string): void {
    this.successor = { connection, route, words: this.words.get() };
    this.ending.set('quit');
  }

  rememberPlace(): void {
    this.saver.soon('trail', () => trailFile(this.connection.folders).write(this.navigation.trail));
  }

  changed(): void {
    this.undoId = undefined;
    this.edition.set(this.edition.get() + 1);
  }

  say(tone: Flash['tone'], text: string): void {
    this.flash.set({ tone, text });
  }

  fail(error: unknown): void {
    const { message, next } = advise(toFailure(error), this.words.get());
    this.flash.set({ tone: 'bad', text: message, next });
  }

  /** Shows that `work` is under way. Its failure reaches the status line through the key that started it. */
  async busy<T>(work: Promise<T>): Promise<T> {
    const flash: Flash = { tone: 'busy', text: this.words.get().t('screen.working') };
    this.flash.set(flash);
    try {
      return await work;
    } finally {
      if (this.flash.get() === flash) this.flash.set(undefined);
    }
  }

  /** `busy` for what may take long: it shows the progress, and Esc stops it. */
  async wait<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const words = this.words.get();
    const stopper = new AbortController();
    const stop = (): void => stopper.abort();
    let text = words.t('screen.working');
    const show = (): void => this.flash.set({ tone: 'busy', text, stop });
    const ticker = setInterval(show, progressMs(this.isSlow));
    show();
    try {
      const connection = withScope(this.connection, { signal: stopper.signal });
      return await work(withListener(connection, (event) => (text = eventText(event, words))));
    } finally {
      clearInterval(ticker);
      if (this.flash.get()?.stop === stop) this.flash.set(undefined);
    }
  }

  /** For code that loads on a key: the keys typed after it wait, and so reach what it opens. */
  lazy<T>(loading: Promise<T>): Promise<T> {
    this.keyboard.hold(loading);
    return loading;
  }

  /** Waits for a change to the mucua, then has the screens load again and says `message`. */
  async finish(change: Promise<unknown>, message: string): Promise<void> {
    // Even a failed change may have been partly done.
    await this.busy(change).finally(() => this.changed());
    this.say('good', message);
  }

  /** Leaves a screen whose work is done, for the one before, which loads again. */
  leaveChanged(tone: Flash['tone'], text: string): void {
    this.navigation.back();
    // Only once this screen has gone, or it would load again too.
    void this.navigation.arrival.then(() => this.changed());
    this.say(tone, text);
  }

  /** "No" comes first, so that a stray Enter harms nothing. */
  async confirm(
    question: string,
    yes: string,
    text?: string,
    no = this.words.get().t('screen.cancel'),
  ): Promise<boolean> {
    const options = [
      { label: no, value: false },
      { label: yes, value: true },
    ];
    return (await this.dialogs.choose(question, options, { text, isQuestion: true })) === true;
  }

  #announce(job: Job): void {
    if (job.kind !== 'download') this.changed();
    const words = this.words.get();
    const { failure, result } = job;
    this.undoId = result?.undoId;
    if (failure) return this.fail(failure);
    // An upload's table says how it ended.
    if (!result || this.navigation.current.get()?.visit.memory.get('job') === job.id) return;
    const offer = result.undoId ? ` ${words.t('undo.dialog.offer')}` : '';
    this.say(!result.isClean ? 'bad' : result.isWorrying ? 'plain' : 'good', result.summary(words) + offer);
  }
}
