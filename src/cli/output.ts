import { fstatSync } from 'node:fs';
import type { Failure } from '../domain/failure.js';
import type { Host } from '../engine/target.js';
import { alikeTexts } from '../present/alike.js';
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

  /** Both streams go to one file or pipe, as under cron, so whoever reads one reads the other. */
  get isMerged(): boolean {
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
    if (this.isChatty) this.say(message);
  }

  warn(warning: Warning): void {
    const message = warningText(warning, this.words);
    const label = this.errorStyle.accent(this.words.t('output.warning'));
    if (this.format === 'json') this.aside(safeJson({ warning: { kind: warning.kind, message } }));
    else this.say(`${label} ${message}`);
  }

  /** Those with one cause are told together. A program gets each. */
  warnAll(warnings: readonly Warning[]): void {
    if (this.format === 'json') return warnings.forEach((warning) => this.warn(warning));
    const complaints = warnings.map((each) => ({
      cause: `${each.kind} ${each.cause}`,
      text: warningText(each, this.words),
    }));
    const label = this.errorStyle.accent(this.words.t('output.warning'));
    for (const text of alikeTexts(complaints, this.words)) this.say(`${label} ${text}`);
  }

  fail(failure: Failure): void {
    this.hasFailed = true;
    const { message, next } = explain(failure, this.words);
    const { mucua } = this;
    if (this.format === 'json')
      return this.aside(safeJson({ error: { ...errorOf(failure, this.words), mucua } }));
    const where = mucua && !this.host.stderr.isTTY ? ` [${safeLine(mucua)}]` : '';
    this.say(`${this.errorStyle.bad(this.words.t('output.error'))} ${message}${where}\n${next}`);
  }

  /** One failed result of a batch. JSON has it in the last document instead. */
  failResult(failure: Failure, subject?: string): void {
    if (this.format === 'json') return;
    if (subject === undefined) return this.fail(failure);
    const { message, next } = explain(failure, this.words);
    this.aside(`${this.errorStyle.bad('✗')} ${safeLine(subject)}: ${message}\n  ${next}`);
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
