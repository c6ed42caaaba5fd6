/** Each page ends with the digest of itself, so bbx can see when somebody else wrote or changed it. */
import { lstat, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shortDigest } from '../../domain/sums.js';
import { namesLike } from '../../files/safe-name.js';
import { FORMATS } from '../../store/formats.js';
import { isThumbnail } from './site-thumbnails.js';

const SEAL_START = `<!-- bbx site ${FORMATS.sitePage.version} `;
const SEAL = new RegExp(`${SEAL_START}\\w+ -->\n$`);
const MAX_PAGE_BYTES = 100_000_000;

export type PageState = 'absent' | 'ours' | 'edited' | 'foreign';

export function sealed(html: string): string {
  return `${html}${SEAL_START}${shortDigest(html)} -->\n`;
}

export async function pageStateOf(path: string): Promise<PageState> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return 'absent';
  if (stats.isFile() && isThumbnail(path)) return 'ours';
  if (!stats.isFile() || !path.endsWith('.html') || stats.size > MAX_PAGE_BYTES) return 'foreign';
  const text = await readFile(path, 'utf8').catch(() => '');
  if (text === sealed(text.replace(SEAL, ''))) return 'ours';
  return text.includes(SEAL_START) ? 'edited' : 'foreign';
}

/** `index.html`, or `index-2.html` beside one that is not ours. `taken` are the downloaded files. */
export async function indexName(folder: string, taken: Set<string>): Promise<string> {
  for (const names = namesLike('index.html'); ;) {
    const name = names.next().value;
    if (!taken.has(name) && ['absent', 'ours'].includes(await pageStateOf(join(folder, name)))) return name;
  }
}

/** `site`, or `site-2` beside one that is not ours. */
export async function pagesFolderName(folder: string): Promise<string> {
  for (const names = namesLike('site'); ;) {
    const name = names.next().value;
    const path = join(folder, name);
    const stats = await lstat(path).catch(() => undefined);
    if (!stats) return name;
    if (!stats.isDirectory()) continue;
    const entries = await readdir(path);
    if (entries.length === 0) return name;
    for (const entry of entries) if ((await pageStateOf(join(path, entry))) === 'ours') return name;
  }
}

/** Every path that this site, or an earlier one under other names, may have written. */
export async function possiblePages(folder: string): Promise<string[]> {
  let paths: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (/^index(-\d+)?\.html$/.test(entry.name)) paths.push(entry.name);
    if (!entry.isDirectory() || !/^site(-\d+)?$/.test(entry.name)) continue;
    paths = paths.concat((await readdir(join(folder, entry.name))).map((name) => `${entry.name}/${name}`));
  }
  return paths;
}

export async function hasSite(folder: string): Promise<boolean> {
  for (const page of await possiblePages(folder).catch(() => []))
    if ((await pageStateOf(join(folder, page))) === 'ours') return true;
  return false;
}
