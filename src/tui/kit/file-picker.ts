import { dirname, join, resolve } from 'node:path';
import { folderEntries, isFolder } from '../../files/browse.js';
import type { App } from '../app.js';
import type { Option } from '../state/dialogs.js';

type Step = { open: string } | { take: string } | { typed: string } | 'type';

const MOST_TITLE_CHARACTERS = 50;

/** A path as it is typed at a shell: from the working folder, or from `~`. */
export function typedPath({ connection: { host } }: App, typed: string, from = host.cwd): string {
  return resolve(from, typed.trim().replace(/^~(?=\/|$)/, host.env.HOME ?? '~'));
}

/** Walks through the folders until a file, or where allowed a folder, is chosen. Gives its absolute path. */
export async function pickFile(app: App, { allowFolders = false } = {}): Promise<string | undefined> {
  const { t } = app.words.get();
  let folder = app.connection.host.cwd;
  for (;;) {
    const reading = folderEntries(folder).catch((error: unknown) => (app.fail(error), []));
    app.keyboard.hold(reading);
    const entries = (await reading).map(({ name, isFolder: opens }) => ({
      label: opens ? `${name}/` : name,
      value: opens ? { open: join(folder, name) } : { take: join(folder, name) },
    }));
    const title =
      folder.length > MOST_TITLE_CHARACTERS ? `…${folder.slice(1 - MOST_TITLE_CHARACTERS)}` : folder;
    const options: Option<Step>[] = [
      ...(allowFolders
        ? [{ label: t('picker.this_folder'), value: { take: folder }, isUnfiltered: true }]
        : []),
      { label: t('picker.type'), value: 'type', isUnfiltered: true },
      { label: '../', value: { open: dirname(folder) } },
      ...entries,
    ];
    const step: Step | undefined = await app.dialogs.choose<Step>(title, options, {
      typed: (text) => (/^~|\//.test(text) ? { label: text, value: { typed: text } } : undefined),
    });
    const next: Exclude<Step, 'type'> | undefined = step === 'type' ? await askPath(app, folder) : step;
    if (!next) return undefined;
    if ('take' in next) return next.take;
    const path = 'open' in next ? next.open : typedPath(app, next.typed, folder);
    if ('typed' in next && !(await app.lazy(isFolder(path)))) return path;
    folder = path;
  }
}

async function askPath(app: App, folder: string): Promise<Exclude<Step, 'type'>> {
  const typed = await app.dialogs.ask(app.words.get().t('picker.path'), join(folder, '/'));
  return typed === undefined ? { open: folder } : { typed };
}
