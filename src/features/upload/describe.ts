import { createReadStream } from 'node:fs';
import { basename, dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Failure, isFailure } from '../../domain/failure.js';
import { withLines } from '../../domain/fields.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { isOrderToHide } from '../../domain/orders.js';
import { type Fields, MAX_TEXT_BYTES, type MediaType } from '../../domain/saber.js';
import { percentDecoded } from '../../domain/text.js';
import { type Contents, findingsIn, isNote, readContents } from '../../engine/gate/contents.js';
import { marksIn } from '../../engine/gate/marks.js';
import { decide, type Mark, type WhyPrivate } from '../../engine/gate/verdict.js';
import { marksInDocument } from '../../engine/gate/written.js';
import { readEmbedded } from '../../files/embedded.js';
import type { FrontMatter } from '../../files/front-matter.js';
import { holdingsIn } from '../../files/holdings.js';
import {
  isHtml,
  isMarkdown,
  isProse,
  isWebFormat,
  typeByContent,
  typeByName,
} from '../../files/media-type.js';
import { combined, dateInName, type Facts, fieldsFromFacts } from '../../files/metadata/facts.js';
import { readSidecar } from '../../files/metadata/sidecar.js';
import { bareName, readableName } from '../../files/names.js';
import { asUnreadable } from '../../files/small-file.js';
import {
  type Entry,
  type FileOrigin,
  ignoreFileFault,
  type ItemPlan,
  type Part,
  type Sendable,
} from './entry.js';

/** What an item's files say about it. A sheet and the request may overrule it. */
interface ItemMetadata {
  type: ItemPlan['type'];
  fields: Fields;
  gps?: string;
}

/** By the lead's part, so that the files of one item are read once. */
const metadataOfItems = new WeakMap<
  Part,
  Promise<{ metadata: ItemMetadata; byFile: Map<unknown, FileMetadata> }>
>();

export function nameOf({ path, origin, part }: Sendable): string {
  if (part?.name) return part.name;
  if (origin.url === undefined) return basename(path).normalize('NFC');
  const { pathname, hostname } = new URL(origin.url);
  return percentDecoded(basename(pathname)).normalize('NFC') || hostname;
}

export function folderOf({ origin }: Sendable): string {
  return origin.url === undefined ? dirname(readableName(origin.location)) : '';
}

function isGrouped({ origin, part }: Sendable, type: ItemPlan['type'], request: ImportRequest): boolean {
  return request.group === 'folder' && !part && origin.url === undefined && type !== 'artigo';
}

export function isArtigoRow({ row }: Entry): boolean {
  return row?.cells.type?.toLowerCase() === 'artigo';
}

export function mayBeArtigo(entry: Sendable, { asArtigos }: ImportRequest): boolean {
  return asArtigos ?? (isMarkdown(entry.path) || (isHtml(entry.path) && isArtigoRow(entry)));
}

/** A row that says "artigo" is one, whatever type the request gives the rest. */
export function givenType(entry: Entry, { fields }: ImportRequest): MediaType | undefined {
  return isProse(entry.path) && isArtigoRow(entry) ? undefined : (entry.row?.fields.type ?? fields.type);
}

/** The title as far as it can be told without opening the file. */
export function titleOf(entry: Sendable, request: ImportRequest, type: ItemPlan['type'] = 'arquivo'): string {
  const lead = entry.part?.lead ?? entry;
  return givenFields(lead, request).title ?? titleByName(lead, type, request);
}

/** What an entry becomes. Fields come from the sheet, then the request, then the file, then its name. */
export async function describe(entry: Sendable, request: ImportRequest): Promise<ItemPlan> {
  entry.becomes ??= await itemPlanOf(entry, request).catch(asUnreadable(entry.path));
  return entry.becomes;
}

async function itemPlanOf(entry: Sendable, request: ImportRequest): Promise<ItemPlan> {
  const lead = entry.part?.lead ?? entry;
  const reading = (lead.part && metadataOfItems.get(lead.part)) ?? readItem(lead, request);
  if (lead.part) metadataOfItems.set(lead.part, reading);
  const { metadata, byFile } = await reading;
  const own = byFile.get(entry.origin) ?? (await readMetadata(entry));
  const { facts, inFile, sidecarsWithPosition } = own;
  const fields = fieldsFor(lead, metadata, request);
  const { marks, isOverruled } = marksOf(lead, byFile, request);

  // A position that is the item's location anyway needs no cleaning.
  const keepsLocationOf = ({ gps }: Facts): boolean =>
    Boolean(request.keepsLocation) ||
    (Boolean(request.usesGps) && gps !== undefined && gps === fields.location);
  const alwaysCleans = request.stripsLocation;
  const findingsOf = ({
    inFile,
    contents = holdingsIn(inFile),
  }: FileMetadata): ReturnType<typeof findingsIn> =>
    findingsIn(contents, { keepsLocation: keepsLocationOf(inFile), alwaysCleans });
  const ofContents = [...byFile.values()].flatMap((each) => findingsOf(each).marks);
  const verdict = decide({ ...findingsOf(own), marks: marks.length > 0 ? marks : ofContents, alwaysCleans });
  if (verdict.is === 'held') fields.is_public = false;

  const becomes: ItemPlan = { type: metadata.type, fields, verdict, hasGps: inFile.hasPosition === true };
  // Set only when true: a plan may hold 100,000 of these.
  if (keepsLocationOf(inFile)) becomes.keepsLocation = true;
  if (needsWebCopy(entry, metadata.type, inFile)) becomes.isUnshown = true;
  if (facts.isUnread) becomes.isUnread = true;
  if (isOverruled && verdict.is !== 'held') becomes.isOverruled = true;
  if (sidecarsWithPosition.length > 0) becomes.sidecarsWithPosition = sidecarsWithPosition;
  return becomes;
}

/** Holds back all the parts of an item, for a reason that was found after they were described. */
export async function holdBack(
  parts: Sendable[],
  why: readonly WhyPrivate[],
  request: ImportRequest,
): Promise<void> {
  for (const part of parts) {
    const becomes = await describe(part, request).catch(ignoreFileFault);
    if (!becomes || becomes.verdict.is === 'held') continue;
    const verdict = decide({
      marks: why,
      removable: becomes.verdict.cleaned,
      alwaysCleans: request.stripsLocation,
    });
    part.becomes = { ...becomes, verdict, fields: { ...becomes.fields, is_public: false } };
  }
}

async function readItem(
  lead: Sendable,
  request: ImportRequest,
): Promise<{ metadata: ItemMetadata; byFile: Map<unknown, FileMetadata> }> {
  const byFile = new Map<unknown, FileMetadata>([[lead.origin, await readMetadata(lead)]]);
  for (const other of lead.part?.others ?? []) {
    // One that cannot be read fails in its own turn.
    const own = await readMetadata(other).catch((error: unknown) =>
      isFailure(error) ? undefined : Promise.reject(error as Error),
    );
    if (own) byFile.set(other.origin, own);
  }
  const all = combined([...byFile.values()].map(({ facts }) => facts));
  const fields = fieldsFromFacts(all);

  const file = lead.origin.url === undefined ? lead.origin : undefined;
  const given = givenType(lead, request);
  const note = file && mayBeArtigo(lead, request) ? await frontMatterOf(lead.path, file) : undefined;
  if (note?.fields.is_public === false) byFile.get(lead.origin)?.marks.push('note');
  const isOfArtigo = Boolean(file && note && !given && (note.isPresent || file.isNamed));
  for (const { path, origin } of [lead, ...(lead.part?.others ?? [])]) {
    const own = byFile.get(origin);
    if (!own || !origin.location) continue;
    if (isNote(path, { isOfArtigo }))
      own.contents = await readContents(origin.location, path, { isOfArtigo });
    // Who writes for the blog means visitors to read it.
    if (!request.asArtigos || origin !== lead.origin)
      own.marks.push(...(await marksInDocument(origin, path)));
  }
  if (file && note && isOfArtigo) {
    if (file.size > MAX_TEXT_BYTES)
      throw new Failure('input_too_big', { path: lead.path, limit: MAX_TEXT_BYTES });
    const date = byFile.get(lead.origin)?.facts.date;
    return {
      metadata: { type: 'artigo', fields: { ...(date && { date }), ...note.fields } },
      byFile,
    };
  }

  const type = given ?? typeByName(nameOf(lead)) ?? (file ? await typeByContent(file.location) : 'arquivo');
  // What one photo says of itself is not true of its whole folder. A download's index is the whole record.
  const ignoresMetadata = isGrouped(lead, type, request) || lead.row?.member?.isIndexed;
  return {
    metadata: ignoresMetadata ? { type, fields: {} } : { type, fields, gps: all.gps },
    byFile,
  };
}

function fieldsFor(lead: Sendable, metadata: ItemMetadata, request: ImportRequest): ItemPlan['fields'] {
  const { type, gps } = metadata;
  // Not a spread: V8 would give each of 100,000 such objects a shape of its own.
  const stated: Fields = Object.assign(
    {},
    metadata.fields,
    request.usesGps && gps ? { location: gps } : {},
    givenFields(lead, request),
  );
  if (lead.row?.additions) stated.description = withLines(stated.description, lead.row.additions);
  if (type === 'artigo') delete stated.type;
  else stated.type = type;
  const fields = Object.assign(stated, { title: stated.title ?? titleByName(lead, type, request) });
  const { folderTags = [] } = lead;
  if (folderTags.length > 0) fields.tags = [...new Set([...(fields.tags ?? []), ...folderTags])];

  return fields;
}

/** No order lifts these: they speak of other items. */
const FIRM_MARKS: Mark[] = ['copy', 'was_private'];

function marksOf(
  lead: Sendable,
  byFile: Map<unknown, FileMetadata>,
  request: ImportRequest,
): { marks: Mark[]; isOverruled: boolean } {
  const parts = [lead, ...(lead.part?.others ?? [])];
  const { is_public, status, tags } = request.fields;
  const asked: Mark[] = is_public === false ? [status === 'draft' ? 'draft' : 'asked'] : [];
  if (parts.some(({ row }) => row?.fields.is_public === false)) asked.push('sheet');
  let isOverruled = false;
  const found = parts.flatMap((part) => {
    const marks = [...outerMarks(part), ...(byFile.get(part.origin)?.marks ?? [])];
    if (tags?.some(isOrderToHide)) marks.push('tag');
    if (!isOrderedPublic(part, request)) return marks;
    isOverruled ||= marks.length > 0 && !request.asArtigos;
    return marks.filter((mark) => FIRM_MARKS.includes(mark));
  });
  return { marks: [...asked, ...found], isOverruled };
}

/**
 * Only an order about this one file lifts its marks: its row, or the command that publishes one text.
 * A report or an export gives no order: it says how things once were.
 */
export function isOrderedPublic({ row, part }: Entry, request?: ImportRequest): boolean {
  if (request?.asArtigos) return !part?.lead && request.fields.is_public === true;
  return row?.fields.is_public === true && row.result === undefined && row.ref === undefined;
}

/** The marks that are not in the file: around it, or in a tag or a remark in its row. */
export function outerMarks({ marks = [], row }: Entry): readonly Mark[] {
  if (row?.hasMark) return [...marks, 'sheet'];
  return row?.fields.tags?.some(isOrderToHide) ? [...marks, 'tag'] : marks;
}

/** Whether browsers cannot show it. A RAW beside its JPEG does not count, since the JPEG is shown. */
function needsWebCopy(
  { path, origin, part }: Sendable,
  itemType: ItemPlan['type'],
  { isUnplayable }: Facts,
): boolean {
  if (origin.url !== undefined || (part?.lead && part.by === 'name')) return false;
  const type = typeByName(path) ?? (part?.lead ? 'arquivo' : itemType);
  return type !== 'arquivo' && type !== 'artigo' && (!isWebFormat(path) || isUnplayable === true);
}

export function givenFields({ row, path }: Entry, { fields, choices }: ImportRequest): Fields {
  const stated = [fields, row?.fields ?? {}, { title: choices?.[path]?.title }].flatMap((each) =>
    Object.entries(each),
  );
  const given: Fields = Object.fromEntries(
    stated.filter(([name, value]) => value !== undefined && !(name === 'title' && value === '')),
  );
  return fields.is_public === false ? { ...given, is_public: false } : given;
}

/** Names that say only what kind of files are inside. */
const KIND_OF_FOLDER =
  /^(?:im(?:ages?|gs?|agens|[aá]genes|magini)|[fp]h?otos?|pictures|v[ií]deos?|[aá]udios?|m[eií]dias?|files|arquivos|objects|scans|originals|originais|jpe?g|tiff?|raw|dcim)$/i;

/** `festa/images` is about the festa. Only the folders in the path that was given count. */
function titleOfFolder(entry: Sendable): string {
  const folders = dirname(entry.path)
    .normalize('NFC')
    .split('/')
    .filter((name) => /[^.]/.test(name));
  const own = basename(folderOf(entry));
  const isKind = KIND_OF_FOLDER.test(own.normalize('NFC'));
  return (isKind && folders.findLast((name) => !KIND_OF_FOLDER.test(name))) || own;
}

function titleByName(entry: Sendable, type: ItemPlan['type'], request: ImportRequest): string {
  const name = nameOf(entry);
  const stem = isGrouped(entry, type, request) ? titleOfFolder(entry) : bareName(name);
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

/** What an entry's file says about itself: its sidecars first, then its own tags, then its name. */

/** Room for the longest front matter, in any encoding. */
const FRONT_MATTER_BYTES = 512 * 1024;

export interface FileMetadata {
  facts: Facts;
  /** Of the file's own bytes, which are what is sent. */
  inFile: Facts;
  /** Of a note, whose secrets are in its text. */
  contents?: Contents;
  /** In its tags, its sidecars and its front matter. */
  marks: Mark[];
  /** The names of its sidecars that hold a position. */
  sidecarsWithPosition: string[];
}

/** What was read last, since the gate asks about a file just after it is described. */
let latest: { entry: Entry; metadata: FileMetadata } | undefined;

export async function metadataOf(entry: Entry): Promise<FileMetadata> {
  return latest?.entry === entry ? latest.metadata : readMetadata(entry);
}

async function readMetadata(entry: Entry): Promise<FileMetadata> {
  const { path, origin, sidecars = [] } = entry;
  const name = basename(path);
  const file = origin?.location;
  const inFile = file ? await readEmbedded(file, name).catch(asUnreadable(path)) : {};
  const beside: Facts[] = [];
  for (const sidecar of sidecars) beside.push(await readSidecar(sidecar, name));
  const facts = combined([...beside, inFile, { date: file && dateInName(name) }]);
  // Programs fill an empty title with the file's name.
  if (facts.title === name) facts.title = bareName(name);
  const sidecarsWithPosition = sidecars.filter((_, at) => beside[at]?.hasPosition).map((each) => each.name);
  // A sidecar's caption takes the place of the file's own, which is still sent.
  const marks = [facts, ...(beside.length > 0 ? [inFile] : [])].flatMap(marksIn);
  // A sidecar that cannot be read may have held a mark.
  if (beside.some(({ isUnread }) => isUnread)) marks.push('unreadable');
  latest = { entry, metadata: { facts, inFile, sidecarsWithPosition, marks } };
  return latest.metadata;
}

/** A page's `<title>` counts as part of it. */
export async function frontMatterOf(path: string, file: FileOrigin): Promise<FrontMatter> {
  const { readFrontMatter } = await import('../../files/front-matter.js');
  const head = await buffer(createReadStream(file.location, { end: FRONT_MATTER_BYTES - 1 })).catch(
    asUnreadable(path),
  );
  // A cut in mid-character would make the text look like another encoding.
  const end = head.lastIndexOf('\n') + 1;
  const isCut = file.size > head.length && end > head.length / 2;
  const { decodeText } = await import('../../files/text.js');
  const front = readFrontMatter(await decodeText(isCut ? head.subarray(0, end) : head));
  if (isHtml(path) && !front.fields.title) {
    const title = (await import('../../files/html-title.js')).htmlTitle(front.body);
    if (title) front.fields.title = title;
  }
  return front;
}
