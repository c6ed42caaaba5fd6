import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newUser } from './bbx.js';
import { startMucua } from './mucua.js';

/** Ana at work on a mucua, with ways to see what it holds and what her home keeps. */
export async function curator(behaviour, files) {
  const mucua = await startMucua(behaviour);
  const bbx = newUser({ mucua, as: 'ana', files });
  const stored = ({ smid }) => mucua.db.get('acervo', smid) ?? mucua.db.get('blog', smid);
  const historyFiles = () =>
    readdirSync(bbx.home, { recursive: true, withFileTypes: true })
      .map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }))
      .filter(({ entry, path }) => entry.isFile() && path.includes('/history/'))
      .map(({ path }) => path);
  return {
    mucua,
    bbx,
    stored,
    historyFiles,
    historyText: () =>
      historyFiles()
        .map((path) => readFileSync(path, 'utf8'))
        .join('\n'),
    history: async (flags = '') => (await bbx(`history --json ${flags}`)).json.items,
    /** Somebody else's edit. */
    change: (item, fields) => mucua.db.put(item.type ? 'acervo' : 'blog', { ...stored(item), ...fields }),
    /** Name, caption and text of each file. */
    filesOf: ({ content }) =>
      content.map((file) => [file.path, file.caption ?? null, mucua.bytesOf(file).toString()]),
  };
}

export const piped = (items) => ({ stdin: items.map(({ ref, title }) => `${ref}\t${title}\n`).join('') });
