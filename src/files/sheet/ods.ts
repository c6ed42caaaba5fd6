/** What hucre misses in an ods: hidden rows and tabs, rows inside groups, and the text that a number shows. */
import { type Unzipped, zipSync } from 'fflate';
import { Parser } from 'htmlparser2';
import { Failure } from '../../domain/failure.js';
import type { Layout } from './sheet.js';

/** hucre holds all of it as a tree. */
const MAX_CONTENT_BYTES = 60_000_000;
const MOST_ROWS = 1_048_576;
const GROUPS = ['table:table-row-group', 'table:table-header-rows', 'table:table-rows'];
const NUMBER_TYPES = ['float', 'percentage', 'currency', 'time', 'date'];

type Attributes = Partial<Record<string, string>>;

export function mendOds(
  path: string,
  parts: Unzipped,
  keepsNumbers: boolean,
): { mended: Uint8Array; layouts: Layout[] } {
  const content = parts['content.xml'] ?? new Uint8Array();
  if (content.length > MAX_CONTENT_BYTES)
    throw new Failure('input_too_big', { path, limit: MAX_CONTENT_BYTES });
  const xml = new TextDecoder().decode(content);
  const tabs = new TabLayouts();
  const pieces: string[] = [];
  let copied = 0;
  const replace = (start: number, end: number, text: string): void => {
    pieces.push(xml.slice(copied, start), text);
    copied = end;
  };
  let numberCell: { start: number; attributes: Attributes } | undefined;
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes: Attributes) {
        const [start, end] = [parser.startIndex, parser.endIndex + 1];
        tabs.see(name, attributes);
        if (GROUPS.includes(name)) replace(start, end, '');
        if (name === 'text:p' && numberCell && xml[end - 2] !== '/') {
          const type = numberCell.attributes['office:value-type'] ?? '';
          const tags = xml
            .slice(numberCell.start, end)
            .replace(`value-type="${type}"`, 'value-type="string"');
          const text = xml.slice(end, xml.indexOf('<', end));
          const day = numberCell.attributes['office:date-value'];
          replace(numberCell.start, end + text.length, tags + (day ? shownDate(day, text) : text));
        }
        const isNumber = NUMBER_TYPES.includes(attributes['office:value-type'] ?? '');
        numberCell = isNumber && !keepsNumbers ? { start, attributes } : undefined;
      },
      onclosetag(name, isImplied) {
        numberCell = undefined;
        if (GROUPS.includes(name) && !isImplied) replace(parser.startIndex, parser.endIndex + 1, '');
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  const mended = Buffer.from(pieces.join('') + xml.slice(copied));
  return { mended: zipSync({ ...parts, 'content.xml': mended }, { level: 0 }), layouts: tabs.layouts };
}

/** A date keeps as many parts as it shows, in an order that cannot be misread. */
function shownDate(day: string, text: string): string {
  const count = text.match(/\d+|\p{L}{3,}/gu)?.length ?? 3;
  return day.slice(0, !text.includes(day.slice(2, 4)) || count > 2 ? 10 : count === 2 ? 7 : 4);
}

/** Learns what each tab hides, from the document's opening tags in their order. */
class TabLayouts {
  readonly layouts: Layout[] = [];
  readonly #hiddenStyles = new Set<string | undefined>();
  #style = '';
  #next = { rows: 0, columns: 0 };

  see(name: string, attributes: Attributes): void {
    const isHidden = attributes['table:display'] === 'false';
    if (name === 'style:style') this.#style = attributes['style:name'] ?? '';
    else if (name === 'style:table-properties' && isHidden) this.#hiddenStyles.add(this.#style);
    else if (name === 'table:table-row') this.#count('rows', attributes);
    else if (name === 'table:table-column') this.#count('columns', attributes);
    else if (name === 'table:table') {
      this.#next = { rows: 0, columns: 0 };
      this.layouts.push({
        isHidden: isHidden || this.#hiddenStyles.has(attributes['table:style-name']),
        hiddenRows: new Set(),
        hiddenColumns: new Set(),
      });
    }
  }

  #count(axis: 'rows' | 'columns', attributes: Attributes): void {
    const start = this.#next[axis];
    this.#next[axis] += Number(attributes[`table:number-${axis}-repeated`] ?? 1);
    if ((attributes['table:visibility'] ?? 'visible') === 'visible') return;
    const hidden = this.layouts.at(-1)?.[axis === 'rows' ? 'hiddenRows' : 'hiddenColumns'];
    for (let index = start; index < Math.min(this.#next[axis], MOST_ROWS); index++) hidden?.add(index);
  }
}
