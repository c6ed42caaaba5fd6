const JUNK_NAMES = new Set([
  '.ds_store',
  '.git',
  '.directory',
  '.localized',
  '.spotlight-v100',
  '.fseventsd',
  '.thumbnails',
  '__macosx',
  'icon\r',
  'thumbs.db',
  'ehthumbs.db',
  'desktop.ini',
  'system volume information',
  'lost+found',
  '@eadir',
]);
const JUNK_PATTERN =
  /^(\._|~\$|\.~lock\.|\$i[a-z\d]{6}(\.|$))|\.(trashinfo|crdownload|part|partial|filepart|opdownload|!qb|!ut|ytdl)$/;

const TRASH = /^(\$recycle\.bin|recycler|[#@]recycle|\.trash(es|-.*)?)$/i;
const OF_PROGRAMS =
  /^\.(ssh|gnupg|pki|aws|azure|kube|docker|password-store|cache|config|local|var|mozilla|thunderbird|wine|npm|cargo|gradle|m2|venv|vscode|idea|svn|hg|dropbox.*|stfolder|temporaryitems|documentrevisions.*|env(\..*)?|netrc|pgpass|git-?\w+|\w+rc|\w+_(history|logout)|\w*profile|xauthority)$/i;

/** What systems and programs leave beside people's files. */
export function isJunk(name: string): boolean {
  return isTrash(name) || isLitter(name);
}

/** A system makes it, but what lies in it is somebody's. */
export function isTrash(name: string): boolean {
  return TRASH.test(name);
}

/** Keys, settings and caches. Every member could read them on a mucua, so bbx never suggests sending them. */
export function isOfPrograms(name: string): boolean {
  return OF_PROGRAMS.test(name);
}

/** Junk that holds nothing of anybody's. */
export function isLitter(name: string): boolean {
  const lower = name.toLowerCase();
  return JUNK_NAMES.has(lower) || JUNK_PATTERN.test(lower);
}

/** Such as `.ssh` and `.env`: whoever shares a folder has probably not seen them. */
export function isHidden(name: string): boolean {
  return /^\.[^.]/.test(name);
}
