/** What an entry's file says about itself: its sidecars first, then its own tags, then its name. */
import { createReadStream } from 'node:fs';
import { basename, extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Locale } from '../../domain/locale.js';
import { readEmbedded } from '../../files/embedded.js';
import type { FrontMatter } from '../../files/front-matter.js';
import { isHtml } from '../../files/media-type.js';
import { combined, dateInName, type Facts } from '../../files/metadata/facts.js';
import { readSidecar } from '../../files/metadata/sidecar.js';
import { asUnreadable } from '../../files/small-file.js';
import type { Entry, FileOrigin } from './entry.js';

/** Room for the longest front matter, in any encoding. */
const FRONT_MATTER_BYTES = 512 * 1024;

export interface OwnWords {
  facts: Facts;
  /** Of the file's own bytes, which are what is sent. */
  inFile: Facts;
  /** The names of its sidecars that hold a position. */
  sidecarsWithPosition: string[];
}

export async function ownWords({ path, origin, sidecars = [] }: Entry): Promise<OwnWords> {
  const name = basename(path);
  const file = origin?.location;
  const inFile = file ? await readEmbedded(file, name).catch(asUnreadable(path)) : {};
  const beside: Facts[] = [];
  for (const sidecar of sidecars) beside.push(await readSidecar(sidecar, name));
  const facts = combined([...beside, inFile, { date: file && dateInName(name) }]);
  // Programs fill an empty title with the file's name.
  if (facts.title === name) facts.title = basename(name, extname(name));
  const sidecarsWithPosition = sidecars.filter((_, at) => beside[at]?.hasPosition).map((each) => each.name);
  return { facts, inFile, sidecarsWithPosition };
}

/** A page's `<title>` counts as part of it. */
export async function frontMatterOf(path: string, file: FileOrigin, locale: Locale): Promise<FrontMatter> {
  const { readFrontMatter } = await import('../../files/front-matter.js');
  const { decodeText } = await import('../../files/text.js');
  const head = await buffer(createReadStream(file.location, { end: FRONT_MATTER_BYTES - 1 })).catch(
    asUnreadable(path),
  );
  // A cut in mid-character would make the text look like another encoding.
  const end = head.lastIndexOf('\n') + 1;
  const isCut = file.size > head.length && end > head.length / 2;
  const front = readFrontMatter(await decodeText(isCut ? head.subarray(0, end) : head), locale);
  if (isHtml(path) && !front.fields.title) {
    const title = (await import('../../files/html-title.js')).htmlTitle(front.body);
    if (title) front.fields.title = title;
  }
  return front;
}
