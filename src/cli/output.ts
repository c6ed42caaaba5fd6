import type { Failure } from '../domain/failure.js';
import { isObject } from '../domain/json.js';
import type { Progress } from '../domain/progress.js';
import type { Host } from '../engine/target.js';
import type { Column } from '../present/columns.js';
import type { DetailRow } from '../present/details.js';
import { errorOf, explain } from '../present/explain.js';
import type { Words } from '../present/i18n.js';
import { wrapProse } from '../present/prose.js';
import { safeJson, safeLine } from '../present/safe.js';
import { createStyle, type Style, styleLevel } from '../present/style.js';

export interface Listing<Row> {
  rows: Row[];
  /** For a terminal. */
  columns: Column<Row>[];
  /** For a pipe: untranslated values, which scripts rely on. */
  fields(row: Row): (string | number | boolean | null | undefined)[];
  /** One entry of `{"items": […]}`; the row itself unless given. */
  json?(row: Row): unknown;
  /** Said on standard error when there are no rows. */
  empty: string;
}

const DEFAULT_COLUMNS = 80;

/** Data goes to standard output; everything else to standard error. Text handed in must already be clean. */
export class Output {
  readonly style: Style;
  readonly errorStyle: Style;
  /** The reader has gone, as `head` does. Work that only prints should stop; other work must finish. */
  isClosed = false;
  hasFailed = false;
  /** Set once an answer has come from the offline copy. The JSON document then says so. */
  copiedAt: string | undefined;
  /** The profile or host in use. Where no terminal shows the command beside an error, the error names it. */
  mucua: string | undefined;
  /** Only on a terminal. Whatever is printed clears it first. */
  progress: { show(progress: Progress): void; clear(): void } | undefined;

  constructor(
    private readonly host: Host,
    private readonly words: Words,
    readonly mode: { json: boolean; quiet: boolean },
  ) {
    const styleOf = (isTerminal = false): Style =>
      createStyle(styleLevel(host.env, isTerminal && !host.env.NO_COLOR));
    this.style = styleOf(host.stdout.isTTY);
    this.errorStyle = styleOf(host.stderr.isTTY);
  }

  get isTerminal(): boolean {
    return Boolean(this.host.stdout.isTTY);
  }

  get width(): number {
    return this.host.stdout.columns || DEFAULT_COLUMNS;
  }

  /** Whether progress and notes are wanted. */
  get isChatty(): boolean {
    return !this.mode.json && !this.mode.quiet;
  }

  /** Resolves once the reader has taken it, so that a slow reader slows us down. */
  write(data: string | Uint8Array): Promise<void> {
    if (this.isClosed || data.length === 0) return Promise.resolve();
    this.progress?.clear();
    return new Promise((resolve, reject) => {
      this.host.stdout.write(data, (error?: NodeJS.ErrnoException | null) => {
        if (error) this.isClosed = true;
        if (error && error.code !== 'EPIPE' && error.code !== 'ECONNRESET') reject(error);
        else resolve();
      });
    });
  }

  lines(lines: string[]): Promise<void> {
    return this.write(lines.map((line) => `${line}\n`).join(''));
  }

  json(document: unknown): Promise<void> {
    const origin = this.copiedAt &&
      isObject(document) && { ...document, source: 'cache', copied_at: this.copiedAt };
    return this.lines([safeJson(origin || document, this.isTerminal ? 2 : undefined)]);
  }

  /** A table, tab-separated lines or `{"items": […]}`. */
  async list<Row>(listing: Listing<Row>): Promise<void> {
    const { rows, columns } = listing;
    if (this.mode.json) return this.json({ items: rows.map((row) => listing.json?.(row) ?? row) });
    if (rows.length === 0) return this.note(listing.empty);
    if (!this.isTerminal) return this.lines(rows.map((row) => tabSeparated(listing.fields(row))));
    const { tableLines } = await import('../present/table.js');
    return this.lines(tableLines(columns, rows, this.width, this.style));
  }

  /** Aligned labels, `label<tab>value` lines, or `document`. */
  async details(rows: readonly DetailRow[], document: unknown): Promise<void> {
    if (this.mode.json) return this.json(document);
    if (!this.isTerminal) return this.lines(rows.filter(([, value]) => value).map(tabSeparated));
    const { detailLines } = await import('../present/details.js');
    return this.lines(detailLines(rows, this.width, this.style));
  }

  /** The end of an action: a line for people, or `document` for `--json`. */
  async done(message: string, document: unknown): Promise<void> {
    if (this.mode.json) return this.json(document);
    this.note(this.host.stderr.isTTY ? `${this.errorStyle.good('✓')} ${message}` : message);
  }

  /** Silenced by `--quiet` and `--json`. */
  note(message: string): void {
    if (this.isChatty) this.say(message);
  }

  warn(message: string): void {
    const label = this.errorStyle.accent(this.words.t('output.warning'));
    if (this.mode.json) this.aside(safeJson({ warning: { message } }));
    else this.say(`${label} ${message}`);
  }

  fail(failure: Failure): void {
    this.hasFailed = true;
    const { message, next } = explain(failure, this.words);
    const { mucua } = this;
    if (this.mode.json) return this.aside(safeJson({ error: { ...errorOf(failure, this.words), mucua } }));
    const where = mucua && !this.host.stderr.isTTY ? ` [${safeLine(mucua)}]` : '';
    this.say(`${this.errorStyle.bad(this.words.t('output.error'))} ${message}${where}\n${next}`);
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

export function tabSeparated(fields: readonly (string | number | boolean | null | undefined)[]): string {
  return fields.map((field) => safeLine(String(field ?? ''))).join('\t');
}
