import { dirname, join, resolve } from 'node:path';
import { Failure } from '../../domain/failure.js';
import { folderEntries, isFolder } from '../../files/browse.js';
import { droppedPaths } from '../../files/dropped.js';
import { safeLine } from '../../present/safe.js';
import type { App } from '../app.js';
import type { Option } from '../state/dialogs.js';
import { askUntilValid } from './ask.js';

type Step = { open: string } | { take: string } | { typed: string } | 'type';

const MOST_TITLE_CHARACTERS = 50;

/** A path as it is typed at a shell: from the working folder, or from `~`. */
export function typedPath({ connection: { host } }: App, typed: string, from = host.cwd): string {
  return resolve(from, typed.trim().replace(/^~(?=\/|$)/, host.env.HOME ?? '~'));
}

/**
 * Walks through the folders until a file, or where allowed a folder, is chosen. Gives its absolute path.
 * With `typed`, it begins by asking for the path that begins so.
 */
export async function pickFile(
  app: App,
  { allowFolders = false, typed }: { allowFolders?: boolean; typed?: string } = {},
): Promise<string | undefined> {
  const { t } = app.words.get();
  if (typed?.trim()) return askPath(app, safeLine(typed), allowFolders);
  let folder = app.connection.host.cwd;
  let wasEntered = false;
  for (;;) {
    const reading = folderEntries(folder).catch((error: unknown) => (app.fail(error), []));
    app.keyboard.hold(reading);
    const entries = (await reading).map(({ name, isFolder: opens }) => ({
      label: opens ? `${name}/` : name,
      value: opens ? { open: join(folder, name) } : { take: join(folder, name) },
    }));
    const title =
      folder.length > MOST_TITLE_CHARACTERS ? `…${folder.slice(1 - MOST_TITLE_CHARACTERS)}` : folder;
    const whole: Option<Step> = {
      label: t('picker.this_folder'),
      value: { take: folder },
      isUnfiltered: true,
    };
    const options: Option<Step>[] = [
      { label: t('picker.type'), value: 'type', isUnfiltered: true },
      { label: '../', value: { open: dirname(folder) } },
      ...(allowFolders ? [whole] : []),
      ...entries,
    ];
    const step: Step | undefined = await app.dialogs.choose<Step>(title, options, {
      // Only a folder that was opened on purpose is offered whole: never the one where bbx happened to start.
      current: allowFolders && wasEntered ? whole.value : entries[0]?.value,
      typed: (text) => (/^~|\//.test(text) ? { label: text, value: { typed: text } } : undefined),
    });
    if (!step) return undefined;
    if (step === 'type') {
      const path = await askPath(app, join(folder, '/'), allowFolders, folder);
      if (path) return path;
      continue;
    }
    if ('take' in step) return step.take;
    const path: string = 'open' in step ? step.open : typedPath(app, step.typed, folder);
    if ('typed' in step && !(await app.lazy(isFolder(path)))) return path;
    wasEntered = path !== dirname(folder);
    folder = path;
  }
}

function askPath(
  app: App,
  initial: string,
  allowFolders: boolean,
  from?: string,
): Promise<string | undefined> {
  const { t } = app.words.get();
  const { env, cwd } = app.connection.host;
  return askUntilValid(app, t(allowFolders ? 'picker.path' : 'upload.review.file'), { initial }, (typed) => {
    const [path] = droppedPaths(typed, env.HOME, from ?? cwd);
    if (!path) throw new Failure('file_missing', { path: typed });
    return path;
  });
}
