import { createReadStream } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { codeOf } from '../../../domain/failure.js';
import type { ImportRequest } from '../../../domain/import-request.js';
import type { Fields } from '../../../domain/saber.js';
import { percentDecoded } from '../../../domain/text.js';
import { type Embedded, readEmbedded } from '../../../files/embedded.js';
import { isMarkdown, typeByContent, typeByName } from '../../../files/media-type.js';
import { readableName } from '../../../files/names.js';
import { unreadable } from '../../../files/small-file.js';
import type { FileOrigin, ItemPlan, Sendable } from '../entry.js';

const FRONT_MATTER_BYTES = 256 * 1024;

export function nameOf({ path, origin, part }: Sendable): string {
  if (part?.name) return part.name;
  if (origin.url === undefined) return basename(path).normalize('NFC');
  const { pathname, hostname } = new URL(origin.url);
  return percentDecoded(basename(pathname)).normalize('NFC') || hostname;
}

export function folderOf({ origin }: Sendable): string {
  return origin.url === undefined ? dirname(readableName(origin.location)) : '';
}

export function isGrouped({ origin }: Sendable, type: ItemPlan['type'], request: ImportRequest): boolean {
  return request.group === 'folder' && origin.url === undefined && type !== 'artigo';
}

export function mayBeArtigo({ path }: Sendable, { asArtigos }: ImportRequest): boolean {
  return asArtigos ?? isMarkdown(path);
}

/** The title as far as it can be told without opening the file. */
export function titleOf(entry: Sendable, request: ImportRequest, type: ItemPlan['type'] = 'arquivo'): string {
  return givenFields(entry, request).title ?? titleByName(entry, type, request);
}

/** What an entry becomes. Fields come from the sheet, then the request, then the file, then its name. */
export async function describe(entry: Sendable, request: ImportRequest): Promise<ItemPlan> {
  entry.becomes ??= await itemPlanOf(entry, request).catch((error: unknown) => {
    throw codeOf(error) ? unreadable(error, entry.path) : error;
  });
  return entry.becomes;
}

async function itemPlanOf(entry: Sendable, request: ImportRequest): Promise<ItemPlan> {
  const { origin } = entry;
  const name = nameOf(entry);
  const given = givenFields(entry, request);
  const file = origin.url === undefined ? origin : undefined;
  const artigo = file && !given.type && mayBeArtigo(entry, request) && (await artigoFields(file, request));
  if (artigo) {
    const title = given.title ?? artigo.title ?? titleByName(entry, 'artigo', request);
    return { type: 'artigo', fields: { ...artigo, ...given, title }, hasGps: false };
  }

  const type = given.type ?? typeByName(name) ?? (file ? await typeByContent(file.location) : 'arquivo');
  const embedded: Embedded = file ? await readEmbedded(file.location, name) : { fields: {} };
  const location = request.usesGps ? embedded.gps : undefined;
  // What one photo says of itself is not true of its whole folder.
  const own = isGrouped(entry, type, request) ? {} : { ...embedded.fields, ...(location && { location }) };
  const title = given.title ?? own.title ?? titleByName(entry, type, request);
  return { type, fields: { ...own, ...given, type, title }, hasGps: embedded.gps !== undefined };
}

/** `undefined` for Markdown that is just a file in a folder. */
async function artigoFields(file: FileOrigin, { locale }: ImportRequest): Promise<Fields | undefined> {
  const { readFrontMatter } = await import('../../../files/front-matter.js');
  const head = await buffer(createReadStream(file.location, { end: FRONT_MATTER_BYTES - 1 }));
  // A cut in mid-character would make the text look like another encoding.
  const lines = file.size > head.length ? head.subarray(0, head.lastIndexOf('\n') + 1) : head;
  const { isPresent, fields } = readFrontMatter(lines, locale);
  return isPresent || file.isNamed ? fields : undefined;
}

function givenFields({ row, path }: Sendable, { fields, choices }: ImportRequest): Fields {
  const stated = [fields, row?.fields ?? {}, { title: choices?.[path]?.title }].flatMap((each) =>
    Object.entries(each),
  );
  const given: Fields = Object.fromEntries(
    stated.filter(([name, value]) => value !== undefined && !(name === 'title' && value === '')),
  );
  return fields.is_public === false ? { ...given, is_public: false } : given;
}

function titleByName(entry: Sendable, type: ItemPlan['type'], request: ImportRequest): string {
  const name = nameOf(entry);
  const stem = isGrouped(entry, type, request) ? basename(folderOf(entry)) : basename(name, extname(name));
  const tidy = (text: string): string =>
    text
      .replace(/[\p{Cc}\s]+/gu, ' ')
      .trim()
      .normalize('NFC');
  return tidy(stem) || tidy(name) || '_';
}

/** Entries with the same key share a midia. `undefined` for an entry that has an item to itself. */
export function groupKey(entry: Sendable, becomes: ItemPlan, request: ImportRequest): string | undefined {
  if (entry.part) return entry.part.key;
  return isGrouped(entry, becomes.type, request)
    ? JSON.stringify([folderOf(entry), becomes.fields])
    : undefined;
}
