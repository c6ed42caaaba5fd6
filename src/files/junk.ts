const JUNK_NAMES = new Set([
  '.ds_store',
  '.git',
  '.directory',
  '.localized',
  '.spotlight-v100',
  '.trashes',
  '.fseventsd',
  '.thumbnails',
  '__macosx',
  'icon\r',
  'thumbs.db',
  'ehthumbs.db',
  'desktop.ini',
  '$recycle.bin',
  'recycler',
  'system volume information',
  'lost+found',
  '@eadir',
  '#recycle',
]);
const JUNK_PATTERN =
  /^(\._|~\$|\.~lock\.|\.trash-)|\.(crdownload|part|partial|filepart|opdownload|!qb|!ut|ytdl)$/;

/** What systems and programs leave beside people's files. */
export function isJunk(name: string): boolean {
  const lower = name.toLowerCase();
  return JUNK_NAMES.has(lower) || JUNK_PATTERN.test(lower);
}

/** Such as `.ssh` and `.env`: whoever shares a folder has probably not seen them. */
export function isHidden(name: string): boolean {
  return /^\.[^.]/.test(name);
}
