/** Standard output: every result goes through here, as a table for a terminal, rows for a pipe, or JSON. */
import { isObject } from '../domain/json.js';
import type { Progress } from '../domain/progress.js';
import type { Host } from '../engine/target.js';
import type { Column, DetailRow } from '../present/columns.js';
import { safeJson, safeLine } from '../present/safe.js';
import { createStyle, type Style, styleLevel } from '../present/style.js';

/** One line in a pipe: untranslated values, which scripts rely on. */
export type PipeRow = readonly (string | number | boolean | null | undefined)[];

/** One result in each format. Only the one in use is called, and a missing one prints nothing. */
export interface Views {
  json?(): unknown;
  pipe?(): PipeRow[];
  /** Returns clean lines, or prints by itself. */
  terminal?(): string[] | Promise<void>;
}

export interface Listing<Row> {
  columns: Column<Row>[];
  /** The rows that a terminal shows, in its order. All of them unless given. */
  arrange?(rows: readonly Row[]): Row[];
  fields?(row: Row): PipeRow;
  /** One entry of the JSON list. The row itself unless given. */
  json?(row: Row): unknown;
  /** Said on standard error when there are no rows. */
  empty?: string;
}

/** Puts the list under one key of the JSON document. */
type Wrap = (list: unknown) => object;

export interface ListStream<Row> {
  add(rows: readonly Row[]): Promise<void>;
  /** Resolves to the number of rows. */
  end(document: Wrap): Promise<number>;
}

const DEFAULT_COLUMNS = 80;
const ROWS_A_PIECE = 50;

export abstract class Printer {
  readonly format: 'json' | 'terminal' | 'pipe';
  readonly isQuiet: boolean;
  readonly style: Style;
  /** The reader has gone, as `head` does. Work that only prints should stop; other work must finish. */
  isClosed = false;
  /** Set once an answer has come from the offline copy. The JSON document then says so. */
  copiedAt: string | undefined;
  /** Only on a terminal. Whatever is printed clears it first. */
  progress: { show(progress: Progress): void; clear(): void } | undefined;

  constructor(
    protected readonly host: Host,
    mode: { json: boolean; quiet: boolean },
  ) {
    this.format = mode.json ? 'json' : this.isTerminal ? 'terminal' : 'pipe';
    this.isQuiet = mode.quiet;
    this.style = this.styleOf(host.stdout.isTTY);
  }

  abstract note(message: string): void;

  get isTerminal(): boolean {
    return Boolean(this.host.stdout.isTTY);
  }

  get width(): number {
    return this.host.stdout.columns || DEFAULT_COLUMNS;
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
    return this.lines([this.#jsonText(document)]);
  }

  async print({ json, pipe, terminal }: Views): Promise<void> {
    if (this.format === 'json') return json && this.json(json());
    const lines = this.format === 'pipe' ? pipe?.().map(tabSeparated) : terminal?.();
    await (Array.isArray(lines) ? this.lines(lines) : lines);
  }

  /** The same clean text for a terminal and a pipe, or `document`, if any. */
  async text(text: string, document?: object): Promise<void> {
    await (this.format === 'json' ? document && this.json(document) : this.lines([text]));
  }

  /** One result of a batch, as it arrives. `--quiet` hides it, and JSON has it in the last document. */
  async result(views: Omit<Views, 'json'>): Promise<void> {
    if (!this.isQuiet) await this.print(views);
  }

  /** Aligned labels, `label<tab>value` lines, or `document`. */
  details(rows: readonly DetailRow[], document?: unknown): Promise<void> {
    return this.print({
      json: () => document,
      pipe: () => rows.filter(([, value]) => value),
      terminal: async () =>
        this.lines((await import('../present/columns.js')).detailLines(rows, this.width, this.style)),
    });
  }

  /** A list that is whole already. Its text is made a piece at a time, so a long one costs no more memory. */
  async list<Row>(
    listing: Listing<Row> & { rows: readonly Row[] },
    document: Wrap = (items) => ({ items }),
  ): Promise<void> {
    const { rows, columns, fields, arrange = (all) => [...all], empty } = listing;
    if (this.format === 'json') return this.jsonList(rows, listing.json, document);
    if (rows.length === 0) return empty ? this.note(empty) : undefined;
    if (this.format === 'terminal') {
      const { tableLines } = await import('../present/table.js');
      return this.lines(tableLines(columns, arrange(rows), this.width, this.style));
    }
    for (const piece of inPieces(rows))
      if (fields && !this.isClosed) await this.lines(piece.map(fields).map(tabSeparated));
  }

  /** The last document of a long batch, whose results the other formats have shown already. */
  async jsonList<Row>(rows: readonly Row[], json: Listing<Row>['json'], document: Wrap): Promise<void> {
    if (this.format === 'json')
      await this.#writeList(document, inPieces(rows), (piece) => this.#entries(piece, json));
  }

  /**
   * A list whose rows still arrive. A pipe gets them at once, and a table waits for the last one.
   * A JSON document must be whole or absent, so its text waits here, compressed.
   */
  stream<Row>(listing: Listing<Row>): ListStream<Row> {
    const held: Row[] = [];
    const packed: Buffer[] = [];
    let count = 0;
    const pack = async (): Promise<void> => {
      const text = this.#entries(held.splice(0), listing.json);
      const { deflateRawSync } = await import('node:zlib');
      // The copy frees the larger buffer that zlib wrote into.
      if (text) packed.push(Buffer.from(deflateRawSync(text, { level: 1 })));
    };
    return {
      add: async (rows) => {
        count += rows.length;
        if (this.format === 'pipe') return this.list({ ...listing, rows, empty: undefined });
        held.push(...rows);
        if (this.format === 'json' && held.length >= ROWS_A_PIECE) await pack();
      },
      end: async (document) => {
        if (this.format === 'json') {
          await pack();
          const { inflateRawSync } = await import('node:zlib');
          await this.#writeList(document, packed, (piece) => inflateRawSync(piece).toString());
        } else if (this.format === 'terminal' || count === 0) await this.list({ ...listing, rows: held });
        return count;
      },
    };
  }

  protected styleOf(isTerminal = false): Style {
    return createStyle(styleLevel(this.host.env, isTerminal && !this.host.env.NO_COLOR));
  }

  #jsonText(document: unknown): string {
    const origin = this.copiedAt &&
      isObject(document) && { ...document, source: 'cache', copied_at: this.copiedAt };
    return safeJson(origin || document, this.isTerminal ? 2 : undefined);
  }

  /** Entries of a JSON list, without its brackets. A terminal gets them indented as in the whole document. */
  #entries<Row>(rows: readonly Row[], json: Listing<Row>['json']): string {
    const entries = json ? rows.map((row) => json(row)) : rows;
    if (!this.isTerminal) return safeJson(entries).slice(1, -1);
    return safeJson(entries, 2).slice(1, -2).replaceAll('\n', '\n  ');
  }

  async #writeList<Piece>(document: Wrap, pieces: Piece[], textOf: (piece: Piece) => string): Promise<void> {
    const mark = `list ${Math.random()}`;
    const [head, tail] = this.#jsonText(document(mark)).split(`"${mark}"`);
    await this.write(`${head}[`);
    for (const [index, piece] of pieces.entries())
      if (!this.isClosed) await this.write((index > 0 ? ',' : '') + textOf(piece));
    await this.lines([`${this.isTerminal && pieces.length > 0 ? '\n  ' : ''}]${tail}`]);
  }
}

function inPieces<Row>(rows: readonly Row[]): Row[][] {
  return Array.from({ length: Math.ceil(rows.length / ROWS_A_PIECE) }, (_, index) =>
    rows.slice(index * ROWS_A_PIECE, (index + 1) * ROWS_A_PIECE),
  );
}

export function tabSeparated(fields: PipeRow): string {
  return fields.map((field) => safeLine(String(field ?? ''))).join('\t');
}
