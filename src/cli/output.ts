import { fstatSync } from 'node:fs';
import type { Failure } from '../domain/failure.js';
import type { Host } from '../engine/target.js';
import { alikeTexts, type Complaint, complaintIn } from '../present/alike.js';
import { errorOf, explain, type Warning, warningText } from '../present/explain.js';
import type { Words } from '../present/i18n.js';
import { wrapProse } from '../present/prose.js';
import { safeJson, safeLine } from '../present/safe.js';
import type { Style } from '../present/style.js';
import { Printer } from './printer.js';

/** Data goes to standard output, by `Printer`; all else goes to standard error. Text handed in must already be clean. */
export class Output extends Printer {
  readonly errorStyle: Style;
  hasFailed = false;
  /** The profile or host in use. Where no terminal shows the command beside an error, the error names it. */
  mucua: string | undefined;
  /** About single items of a batch. They wait for its end, so that those with one cause are told together. */
  readonly #gathered = { warnings: [] as Complaint[], failures: [] as Complaint[] };

  constructor(
    host: Host,
    private readonly words: Words,
    mode: { json: boolean; quiet: boolean },
  ) {
    super(host, mode);
    this.errorStyle = this.styleOf(host.stderr.isTTY);
  }

  /** Whether progress and notes are wanted. */
  get isChatty(): boolean {
    return this.format !== 'json' && !this.isQuiet;
  }

  /**
   * Rows and errors go to one file or pipe, as under cron, so a reason in a row needs no repeating.
   * Anywhere else the rows may be thrown away or filtered, and standard error must tell it too.
   */
  get rowsAreRead(): boolean {
    if (this.format !== 'pipe') return false;
    const [data, errors] = [this.host.stdout, this.host.stderr].map((stream) =>
      'fd' in stream && typeof stream.fd === 'number' ? fstatSync(stream.fd) : undefined,
    );
    return Boolean(data?.ino) && data?.ino === errors?.ino && data?.dev === errors?.dev;
  }

  /** The end of an action: a line for people, or `document`, if any, for `--json`. */
  async done(message: string, document?: object): Promise<void> {
    if (this.format === 'json') return document && this.json(document);
    this.note(this.host.stderr.isTTY ? `${this.errorStyle.good('✓')} ${message}` : message);
  }

  /** Silenced by `--quiet` and `--json`. */
  note(message: string): void {
    this.tellGathered();
    this.noteMidway(message);
  }

  /** A note while a batch still runs. */
  noteMidway(message: string): void {
    if (this.isChatty) this.say(message);
  }

  warn(warning: Warning): void {
    const message = warningText(warning, this.words);
    const label = this.errorStyle.accent(this.words.t('output.warning'));
    if (this.format === 'json') this.aside(safeJson({ warning: { kind: warning.kind, message } }));
    else this.say(`${label} ${message}`);
  }

  /** About one item of a batch. A program gets each at once. */
  warnOfItem(warning: Warning): void {
    if (this.format === 'json') return this.warn(warning);
    this.#gathered.warnings.push(complaintIn(warning, this.words));
  }

  warnAll(warnings: readonly Warning[]): void {
    for (const warning of warnings) this.warnOfItem(warning);
    this.tellGathered();
  }

  fail(failure: Failure, words: Words = this.words): void {
    this.tellGathered();
    this.hasFailed = true;
    const { message, next } = explain(failure, words);
    const { mucua } = this;
    if (this.format === 'json') return this.aside(safeJson({ error: { ...errorOf(failure, words), mucua } }));
    this.say(`${this.errorStyle.bad(words.t('output.error'))} ${message}${this.#where}\n${next}`);
  }

  /** One failed result of a batch. JSON has it in the last document instead. */
  failResult(failure: Failure, subject = ''): void {
    const { message, next } = explain(failure, this.words);
    const name = safeLine(subject);
    const text = `${message.includes(name) ? '' : `${name}: `}${message}\n${next}`;
    this.complain({ cause: failure.kind, text });
  }

  /** The same, for a result that is in words already. */
  complain(complaint: Complaint): void {
    if (this.format !== 'json') this.#gathered.failures.push(complaint);
  }

  /** A note, an error, a confirmation and the command's end each do this first. */
  tellGathered(): void {
    const { words, errorStyle } = this;
    for (const text of alikeTexts(this.#gathered.warnings.splice(0), words))
      this.say(`${errorStyle.accent(words.t('output.warning'))} ${text}`);
    for (const text of alikeTexts(this.#gathered.failures.splice(0), words)) {
      const label = errorStyle.bad(this.host.stderr.isTTY ? '✗' : words.t('output.error'));
      this.say(`${label} ${text.replace(/:?\n/, (end) => this.#where + end)}`);
    }
  }

  get #where(): string {
    return this.mucua && !this.host.stderr.isTTY ? ` [${safeLine(this.mucua)}]` : '';
  }

  /** Sentences on standard error, whatever the mode. A terminal gets them broken between words. */
  say(text: string): void {
    const { isTTY, columns } = this.host.stderr;
    this.aside(isTTY && columns ? wrapProse(text, columns) : text);
  }

  /** A line on standard error, whatever the mode. */
  aside(line: string): void {
    this.progress?.clear();
    this.host.stderr.write(`${line}\n`);
  }
}
