/** What hucre misses in an ods: hidden rows and tabs, rows inside groups, and the text that a number shows. */
import { type Unzipped, zipSync } from 'fflate';
import { Failure } from '../../domain/failure.js';
import type { Layout } from './sheet.js';

/** hucre holds all of it as a tree. */
const MAX_CONTENT_BYTES = 60_000_000;
const MOST_ROWS = 1_048_576;
const GROUP = /<\/?table:table-(?:row-group|header-rows|rows)\b[^<>]*>/g;
const TYPED_CELL = /office:value-type="(float|percentage|currency|time|date)"([^<>]*>)\s*<text:p>([^<]*)</g;
const PART = /<table:table(-row|-column)?(?=[\s/>])[^<>]*>/g;
const TAB_STYLE = /<style:style ([^<>]*)>\s*<style:table-properties [^<>]*table:display="false"/g;

export function mendOds(path: string, parts: Unzipped): { mended: Uint8Array; layouts: Layout[] } {
  const content = parts['content.xml'] ?? new Uint8Array();
  if (content.length > MAX_CONTENT_BYTES)
    throw new Failure('input_too_big', { path, limit: MAX_CONTENT_BYTES });
  const xml = new TextDecoder().decode(content).replace(GROUP, '').replace(TYPED_CELL, asShown);
  return {
    mended: zipSync({ ...parts, 'content.xml': Buffer.from(xml) }, { level: 0 }),
    layouts: layoutsOf(xml),
  };
}

/** A date keeps as many parts as it shows, in an order that cannot be misread. */
function asShown(_cell: string, type: string, attributes: string, text: string): string {
  const count = text.match(/\d+|\p{L}{3,}/gu)?.length ?? 3;
  const day = type === 'date' ? attribute(attributes, 'office:date-value') : undefined;
  const showsYear = day !== undefined && text.includes(day.slice(2, 4));
  const shown = day?.slice(0, !showsYear || count > 2 ? 10 : count === 2 ? 7 : 4) ?? text;
  return `office:value-type="string"${attributes}<text:p>${shown}<`;
}

function layoutsOf(xml: string): Layout[] {
  const hiddenStyles = [...xml.matchAll(TAB_STYLE)].map(([, style = '']) => attribute(style, 'style:name'));
  const layouts: Layout[] = [];
  let next = { rows: 0, columns: 0 };
  for (const [tag, part] of xml.slice(xml.indexOf('<office:body')).matchAll(PART)) {
    if (!part) {
      const isHidden =
        hiddenStyles.includes(attribute(tag, 'table:style-name') ?? '') ||
        attribute(tag, 'table:display') === 'false';
      layouts.push({ isHidden, hiddenRows: new Set(), hiddenColumns: new Set() });
      next = { rows: 0, columns: 0 };
      continue;
    }
    const axis = part === '-row' ? 'rows' : 'columns';
    const start = next[axis];
    next[axis] += Number(attribute(tag, `table:number-${axis}-repeated`) ?? 1);
    if ((attribute(tag, 'table:visibility') ?? 'visible') === 'visible') continue;
    const hidden = layouts.at(-1)?.[axis === 'rows' ? 'hiddenRows' : 'hiddenColumns'];
    for (let index = start; index < Math.min(next[axis], MOST_ROWS); index++) hidden?.add(index);
  }
  return layouts;
}

function attribute(tag: string, name: string): string | undefined {
  const start = tag.indexOf(`${name}=`) + name.length + 1;
  return start > name.length ? tag.slice(start + 1, tag.indexOf(tag.charAt(start), start + 1)) : undefined;
}
