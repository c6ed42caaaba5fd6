import { hostname } from 'node:os';
import type { Saber } from '../../../domain/saber.js';
import { isOverSsh } from '../../../engine/target.js';
import { lookUpMany } from '../../../features/search/look-up.js';
import { explain } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import { type PastDownload, pastDownloads, recordDownload } from '../../../store/small-files.js';
import type { App } from '../../app.js';
import { typedPath } from '../../kit/file-picker.js';
import { firstTitles } from '../../kit/first-titles.js';

/** Asks for a folder, then downloads in the background. False when the question was dismissed. */
export async function askAndDownload(app: App, chosen: Saber[]): Promise<boolean> {
  const items = await thoseHere(app, chosen);
  if (!items) return false;
  if (items.length === 0) return true;
  const words = app.words.get();
  const { host, folders } = app.connection;
  const [first] = items;
  const usual = pastDownloads(folders)[0]?.folder ?? typedPath(app, 'baobaxia');
  const where = isOverSsh(host.env)
    ? words.t('download.where_remote', { machine: hostname() })
    : words.t('download.screen.where');
  const hidden = items.filter(({ is_public }) => !is_public).length;
  const text = [
    firstTitles(items, words),
    hidden > 0 && words.t('download.screen.private', { count: hidden }),
    where,
  ]
    .filter(Boolean)
    .join('\n');
  const typed = await app.dialogs.ask(words.t('download.question', { count: items.length }), usual, { text });
  if (!typed?.trim() || !first) return false;
  const title = titleOf(first, words) + (items.length > 1 ? ` +${items.length - 1}` : '');
  startDownload(app, { title, folder: typedPath(app, typed), refs: items.map(({ ref }) => ref) }, items);
  return true;
}

/** Says beforehand what has no local copy, and offers to ask for it. `undefined` when dismissed. */
async function thoseHere(app: App, items: Saber[]): Promise<Saber[] | undefined> {
  const remote = items.filter(({ is_local }) => !is_local);
  if (remote.length === 0) return items;
  const words = app.words.get();
  const { t } = words;
  const here = items.filter(({ is_local }) => is_local);
  const options = [
    { label: t(here.length > 0 ? 'download.ask_and_rest' : 'pedidos.ask.ask'), value: 'ask' },
    here.length > 0
      ? { label: t('download.only_rest'), value: 'rest' }
      : { label: t('screen.cancel'), value: undefined },
  ];
  const text = `${firstTitles(remote, words)}\n${t('download.remote_why')}`;
  const answer = await app.dialogs.choose(t('download.remote', { count: remote.length }), options, {
    text,
    isQuestion: true,
  });
  if (answer !== 'ask') return answer ? here : undefined;
  if (app.connection.session.username === undefined) return void app.navigation.go('login');
  (await app.lazy(import('../network/pedidos-add.js'))).startAsking(app, remote);
  return here;
}

/** Without `items`, as when a past download is repeated, they are looked up again. */
export function startDownload(
  app: App,
  wanted: Pick<PastDownload, 'title' | 'folder' | 'refs'>,
  items?: Saber[],
): void {
  const { title, folder, refs } = wanted;
  app.jobs.start({
    kind: 'download',
    title,
    subject: () => downloadKey(wanted),
    async run(connection) {
      const note = (saved: number, failed: number, isFinished: boolean): PastDownload =>
        recordDownload(connection.folders, {
          title,
          folder,
          refs,
          saved,
          failed,
          isFinished,
          at: new Date().toISOString(),
        });
      note(0, 0, false);
      const { downloadItems } = await import('../../../features/download/download.js');
      const chosen = items ? { items, missing: [] } : await lookUpMany(connection, refs);
      if (chosen.missing[0]) throw chosen.missing[0].failure;
      const { results } = await downloadItems(connection, chosen.items, {
        folder,
        locale: app.words.get().locale,
      });
      const failures = results.filter((result) => result.result === 'failed');
      const past = note(results.filter((result) => 'verified' in result).length, failures.length, true);
      return {
        isClean: failures.length === 0,
        summary: (words) => downloadSummary(app, past, words),
        details: (words) =>
          failures.map(
            ({ item, name, failure }) =>
              `${safeLine(name ?? titleOf(item, words))}: ${explain(failure, words).message}`,
          ),
      };
    },
  });
}

export function downloadKey({ folder, refs }: Pick<PastDownload, 'folder' | 'refs'>): string {
  return [folder, ...refs].join('\n');
}

/** Over SSH the files are not on the user's own computer, so the machine is named. */
export function downloadSummary(
  { connection }: App,
  { folder, saved, failed, isFinished }: PastDownload,
  { t }: Words,
): string {
  if (!isFinished) return t('job.unfinished');
  const place = isOverSsh(connection.host.env) ? `${hostname()}:${folder}` : folder;
  return [
    failed > 0 && t('download.screen.failed', { count: failed }),
    (saved > 0 || failed === 0) && t('download.done', { count: saved, place }),
  ]
    .filter(Boolean)
    .join(' ');
}
