/** Writes a copy with every tag removed, puts back the few that are listed here, and proves that it is clean. */
import { existsSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../domain/failure.js';
import { readEmbedded } from './embedded.js';
import { holdingsIn, type Secret } from './holdings.js';
import { isListOfPeople, meaningful, namesOfPeople } from './metadata/facts.js';
import { endsAsJpeg, isAllPictureAfterTags, isJpeg } from './metadata/jpeg.js';
import { type ExifTool, LIST_MARK, type Subject, type Tag } from './programs/exiftool.js';

/** What cleaning took out, for the import's private record. */
export interface Removed {
  secrets: Secret[];
  /** `lat,long`. */
  gps?: string;
  people: string[];
  /** The original's other words that the copy lacks, by the name of their tag. */
  words: Record<string, string>;
}

const VIDEO = '(?:Keys|ItemList|UserData)';
/** `Group:Name`, perhaps with a language after it. */
const listed = (...tags: string[]): RegExp => new RegExp(`^(?:${tags.join('|')})(?:-[\\w-]+)?$`);

const PICTURE_AND_DATE = listed(
  '(?:IFD0|XMP-tiff):Orientation|IFD0:(?:[XY]Resolution|ResolutionUnit)',
  'ExifIFD:(?:ColorSpace|Gamma)|InteropIFD:InteropIndex|PNG:(?:Gamma|SRGBRendering)',
  'ExifIFD:(?:DateTimeOriginal|CreateDate|OffsetTimeOriginal)|IPTC:(?:DateCreated|TimeCreated)',
  'XMP-photoshop:DateCreated|XMP-exif:DateTimeOriginal|XMP-xmp:CreateDate',
  `${VIDEO}:(?:CreationDate|ContentCreateDate|DateTimeOriginal)`,
);
const CREDIT_AND_RIGHTS = listed(
  'IFD0:(?:Artist|XPAuthor|Copyright)|IPTC:(?:By-line|Credit|CopyrightNotice|CodedCharacterSet)',
  'XMP-dc:(?:Creator|Rights)|XMP-photoshop:Credit|XMP-xmpRights:(?:UsageTerms|WebStatement|Marked)',
  `XMP-cc:(?:License|AttributionName)|(?:PNG|${VIDEO}):(?:Artist|Author|Copyright)`,
);
const CAPTION = listed(
  'IFD0:(?:ImageDescription|XPTitle|XPComment)|IPTC:(?:ObjectName|Headline|Caption-Abstract)',
  `XMP-photoshop:Headline|(?:XMP-dc|PNG|${VIDEO}):(?:Title|Description)`,
);
const POSITION = listed(`GPS:\\w+|XMP-exif:GPS\\w+|${VIDEO}:(?:GPSCoordinates|LocationInformation)`);

/** The colour profile stays. A TIFF's first directory holds the picture itself, so its words go by name. */
const REMOVE_ALL = ['-all=', '--ICC_Profile:all'];
const REMOVE_FROM_TIFF = ['CommonIFD0', 'DocumentName', 'PageName', 'HostComputer', 'ImageSourceData'];

/** Tags that the copy must not have, in any group, inner picture or track. */
const POSITION_TAGS = ['*Latitude', '*Longitude', '*GPSCoordinates*', 'LocationInformation', 'ModelTiePoint'];
const PERSON_TAGS = ['Person*', 'Region*Name', 'OwnerName', 'ThumbnailImage', 'PreviewImage'];
/** Tags that must be the same in the copy. */
const SHAPE_TAGS = ['FileType', 'ImageWidth', 'ImageHeight', 'Duration'];
const OF_THE_SHAPE = /^(?:File|PNG|GIF|RIFF|IFD0|QuickTime|Track\d+)$/;
/** Groups of settings and measures, which nobody typed. */
const NOT_WORDS =
  /^(?:System|File|ExifTool|ICC.*|InteropIFD|MP.*|QuickTime|Meta|Track\d+|XMP-(?:x|crs|xmpMM))$/;
const LONGEST_WORDS = 20_000;

export interface Cleaning {
  tool: ExifTool;
  /** The tool's folder, and the original's path below it. The copy is written beside the original. */
  folder: string;
  original: string;
  /** The file's own name, and its path for messages. */
  name: string;
  path: string;
  keepsPosition: boolean;
}

export async function writeCleanCopy(cleaning: Cleaning): Promise<{ location: string; removed: Removed }> {
  const { tool, folder, name, path, keepsPosition } = cleaning;
  const facts = await readEmbedded(join(folder, cleaning.original), name);
  if (!facts.isCleanable) throw new Failure('position_stays', { path });
  const original = { path: cleaning.original, size: statSync(join(folder, cleaning.original)).size };
  const copy = { ...original, path: join(dirname(original.path), 'copy') };
  const location = join(folder, copy.path);

  // A camera maker's notes take long to read, and hold no words. In other formats, -fast2 would also skip tags.
  const isOfJpeg = isJpeg(join(folder, original.path));
  const tags = await tool.read(original, isOfJpeg ? ['-fast2'] : []);
  const people = namesOfPeople(facts);
  const removals = [...REMOVE_ALL, ...(isTiff(tags) ? REMOVE_FROM_TIFF.map((tag) => `-${tag}=`) : [])];
  const always = [PICTURE_AND_DATE, CREDIT_AND_RIGHTS, ...(keepsPosition ? [POSITION] : [])];

  // A drone writes its position into the caption.
  for (const wanted of [[...always, CAPTION], always]) {
    const kept = tags.filter(
      (tag) => wanted.some((list) => list.test(fullNameOf(tag))) && !namesPeople(tag, people),
    );
    rmSync(location, { force: true });
    const assignments = kept.map((tag) => `-${fullNameOf(tag)}=${tag.value}`);
    // ExifTool's own version would make the bytes differ between computers.
    const detail = await tool.copy(original, copy.path, [...removals, ...assignments, '-XMPToolkit=']);
    if (!existsSync(location)) throw new Failure('position_not_removable', { path, detail });
    if (isOfJpeg && !endsAsJpeg(location)) break;
    if (!(await isProvenClean(cleaning, copy, tags))) continue;
    const secrets = holdingsIn(facts).secrets.filter((secret) => secret !== 'position' || !keepsPosition);
    const words = typedTextsIn(tags.filter((tag) => !kept.includes(tag)));
    return { location, removed: { secrets, gps: keepsPosition ? undefined : facts.gps, people, words } };
  }
  throw new Failure('position_stays', { path });
}

/** By two readers, since ExifTool leaves some positions in place without a word. */
async function isProvenClean(
  { tool, folder, name, keepsPosition }: Cleaning,
  copy: Subject,
  before: Tag[],
): Promise<boolean> {
  const asked = [...SHAPE_TAGS, ...PERSON_TAGS, ...(keepsPosition ? [] : POSITION_TAGS)];
  const location = join(folder, copy.path);
  // To walk through a JPEG's picture takes ExifTool longer than all the rest.
  const shortcut = isJpeg(location) && isAllPictureAfterTags(location) ? ['-fast'] : [];
  const [after, facts] = await Promise.all([
    tool.read(copy, ['-ee3', ...shortcut, ...asked.map((tag) => `-${tag}`)]),
    readEmbedded(location, name, true),
  ]);
  const { secrets, isUnread } = holdingsIn(facts);
  return (
    !isUnread &&
    secrets.every((secret) => secret === 'position' && keepsPosition) &&
    // A receiver with no fix writes zeros.
    after.every((tag) => SHAPE_TAGS.includes(tag.name) || !/[^0 .+-]/.test(tag.value)) &&
    shapeOf(after) !== '' &&
    shapeOf(after) === shapeOf(before)
  );
}

function isTiff(tags: Tag[]): boolean {
  return tags.some((tag) => tag.name === 'FileType' && tag.value === 'TIFF');
}

/** The first of each, which is the main picture's. */
function shapeOf(tags: Tag[]): string {
  const own = tags.filter(({ group }) => OF_THE_SHAPE.test(group) && (group !== 'IFD0' || isTiff(tags)));
  return SHAPE_TAGS.flatMap((name) => own.find((tag) => tag.name === name)?.value ?? [])
    .join()
    .replace('Extended ', '');
}

function fullNameOf({ group, name }: Tag): string {
  return `${group}:${name}`;
}

function textOf({ value }: Tag): string | undefined {
  const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
  const plain = value.replace(/\\(.)/g, (_, letter: string) => escapes[letter] ?? letter);
  return meaningful(plain.replaceAll(LIST_MARK, '; '));
}

function namesPeople(tag: Tag, people: string[]): boolean {
  return people.length > 0 && CAPTION.test(fullNameOf(tag)) && isListOfPeople(textOf(tag) ?? '', people);
}

function typedTextsIn(tags: Tag[]): Record<string, string> {
  const words: Record<string, string> = {};
  for (const tag of tags) {
    if (NOT_WORDS.test(tag.group) || tag.value.startsWith('(Binary data')) continue;
    const text = POSITION.test(fullNameOf(tag)) ? tag.value : textOf(tag);
    if (text) words[fullNameOf(tag)] = text.slice(0, LONGEST_WORDS);
  }
  return words;
}
