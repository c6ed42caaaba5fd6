/** Which files belong together: sidecars with their file, files of one name, and a sheet's rows of one item. */
import { basename, extname } from 'node:path';
import type { ImportRequest } from '../../domain/import-request.js';
import { groupBy } from '../../domain/lists.js';
import { writtenAt } from '../../files/blocks.js';
import { isProse, isWebFormat, typeByName } from '../../files/media-type.js';
import type { Sidecars } from '../../files/sidecars.js';
import { inspect } from '../../files/walk.js';
import { folderOf, isArtigoRow, mayBeArtigo } from './describe.js';
import { type Entry, ignore, isSendable, type Part, type Sendable, setResult } from './entry.js';

/** `roda.pt-BR.srt` goes with `roda.mp4`. */
const SUBTITLES = /(?:\.[a-z]{2,3}(?:[-_][a-z]{2,4})?)?\.(?:srt|vtt|ass|ssa|sub|lrc)$/i;
const LEADING_TYPES = ['video', 'audio', 'imagem', 'arquivo'];

/** Gives each file its sidecars, and takes those out of what is sent. One that is named without its file stays. */
export function attachSidecars(entries: Entry[], finder: Sidecars): void {
  const owners = new Map<string, string>();
  const files = entries.flatMap((entry) => (entry.origin?.location ? { entry, origin: entry.origin } : []));
  for (const { entry, origin } of files) {
    const sidecars = finder.beside(origin.location).of(basename(entry.path));
    if (sidecars.length > 0) entry.sidecars = sidecars;
    for (const { location } of sidecars)
      if (!owners.has(location.toString())) owners.set(location.toString(), entry.path);
  }
  for (const { entry, origin } of files) {
    // A report lists sidecars too. A download's index lists only what the mucua holds.
    const of = entry.row?.member?.isIndexed ? undefined : owners.get(origin.location.toString());
    if (of) ignore(entry, { is: 'sidecar', of });
    else if (
      (!origin.isNamed || entry.row?.result === 'ignored') &&
      finder.beside(origin.location).isCertain(basename(entry.path))
    ) {
      // Its file may be in another archive. It is kept all the same.
      entry.sidecars = [{ name: basename(entry.path), location: origin.location }];
      ignore(entry, { is: 'odd', oddity: 'sidecar' });
    }
  }
}

/** Once their files are described, says of each sidecar whether it holds a position. */
export function markSidecars(entries: Entry[]): void {
  const owners = new Map(
    entries.filter(({ sidecars }) => sidecars).map((entry) => [entry.path, entry.becomes]),
  );
  for (const entry of entries) {
    const owner = entry.reason?.is === 'sidecar' ? owners.get(entry.reason.of) : undefined;
    if (owner) entry.hasGps = owner.sidecarsWithPosition?.includes(basename(entry.path)) ?? false;
  }
}

/** Makes one item of `parts`, of which the first leads. */
export function joinParts([lead, ...others]: Sendable[], by: Part['by']): void {
  if (!lead) return;
  const key = `${by}:${lead.row?.number ?? ''}:${lead.path}`;
  lead.part = { ...lead.part, key, by, others };
  for (const other of others) other.part = { ...other.part, key, by, lead };
}

/** The parts of each item follow their lead. */
export function inOrder(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => (entry.part?.lead ? [] : [entry, ...(entry.part?.others ?? [])]));
}

/** The lead is what a visitor should meet first: a video before its poster, a JPEG before its RAW. */
export function groupByName(entries: Entry[], request: ImportRequest): void {
  const loose = entries
    .filter(isSendable)
    .filter((entry) => entry.origin.url === undefined && !entry.part && !mayBeArtigo(entry, request));
  const rank = ({ path }: Entry): number =>
    LEADING_TYPES.indexOf(typeByName(path) ?? 'arquivo') * 2 + Number(!isWebFormat(path));
  for (const sameName of groupBy(loose, (entry) => `${folderOf(entry)}/${stemOf(entry.path)}`).values()) {
    if (sameName.length > 1)
      joinParts(
        sameName.sort((one, other) => rank(one) - rank(other)),
        'name',
      );
  }
}

function stemOf(path: string): string {
  const name = basename(path).normalize('NFC').toLowerCase();
  return SUBTITLES.test(name) ? name.replace(SUBTITLES, '') : basename(name, extname(name));
}

/** Rows of one smid, as in a download's index, are one item, in their order. An artigo's text leads it. */
export function groupBySmid(entries: Entry[]): void {
  for (const rows of groupBy(entries, ({ row }) => row?.member?.smid).values()) {
    hideTogether(rows);
    if (rows.some(({ part }) => part)) continue;
    const parts = rows.filter(isSendable);
    for (const entry of parts) {
      const { caption, name } = entry.row?.member ?? {};
      if (caption ?? name) entry.part = { key: '', by: 'sheet', caption, name: name && basename(name) };
    }
    if (rows.some(isArtigoRow)) {
      const text = rows.find(({ path }) => isProse(path));
      if (text && isSendable(text)) joinParts([text, ...parts.filter((part) => part !== text)], 'sheet');
      else
        for (const part of parts)
          setResult(part, 'failed', { is: 'row', problems: [{ kind: 'no_text' }] }).origin = undefined;
    } else if (parts.length > 1 || parts[0]?.part) joinParts(parts, 'sheet');
  }
  // One file in two rows is sent once, by the first of them.
  groupBy(entries, ({ row, path }) => (row?.file ? path : undefined)).forEach(hideTogether);
}

/** Whether its row hides it, or may have meant to. */
export function isHiddenByRow({ row }: Entry): boolean {
  return row?.cells.is_public !== undefined && row.fields.is_public !== true;
}

function hideTogether(entries: Entry[]): void {
  if (!entries.some(isHiddenByRow)) return;
  for (const { row } of entries) if (row) row.fields.is_public = false;
}

/** Leaves out what `--min-age` or a review asks to. An item waits whole, since its newest part may be what hides it. */
export function leaveOut(entries: Entry[], { minAgeSeconds, choices }: ImportRequest): void {
  const latest = Date.now() - (minAgeSeconds ?? 0) * 1000;
  const isRecent = ({ origin, sidecars = [] }: Entry): boolean =>
    [origin, ...sidecars.map(({ location }) => inspect({ path: '', location }))].some(
      (file) => file && 'stamp' in file && writtenAt(file.stamp) > latest,
    );
  for (const lead of entries.filter((entry) => entry.origin && !entry.part?.lead)) {
    const parts = [lead, ...(lead.part?.others ?? [])];
    const mustWait = Boolean(minAgeSeconds) && parts.some(isRecent);
    for (const part of parts) {
      const isLeftOut = choices?.[lead.path]?.isLeftOut ?? choices?.[part.path]?.isLeftOut;
      if (mustWait || isLeftOut) ignore(part, { is: 'odd', oddity: isLeftOut ? 'left_out' : 'fresh' });
    }
  }
}
