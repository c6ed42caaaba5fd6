import { localTime } from '../../../features/backup/as-of.js';
import { listRuns, listVersions, type Run } from '../../../features/backup/log.js';
import type { Column } from '../../../present/columns.js';
import { versionLines } from '../../../present/items/edit.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { backupFolder } from './folder.js';

const COUNTS = ['added', 'changed', 'deleted'] as const;

export function log(invocation: Invocation): Promise<void> {
  const ref = invocation.args[1];
  return ref === undefined ? printRuns(invocation) : printVersions(invocation, ref);
}

async function printRuns(invocation: Invocation): Promise<void> {
  const { host, output, words, t } = invocation;
  const columns: Column<Run>[] = [
    { header: t('history.when'), value: ({ at }) => localTime(at) },
    ...COUNTS.map((name): Column<Run> => ({
      header: t(`backup.log.${name}`),
      value: (run) => words.format.number(run[name]),
      alignRight: true,
    })),
  ];
  await output.list({
    rows: await listRuns(backupFolder(invocation), host.signal),
    columns,
    fields: ({ at, added, changed, deleted }) => [at, added, changed, deleted],
    empty: t('backup.log.empty'),
  });
  if (output.format === 'terminal') output.note(t('backup.log.next'));
}

async function printVersions(invocation: Invocation, ref: string): Promise<void> {
  const { host, output, words, t } = invocation;
  const { item, events } = await listVersions(backupFolder(invocation), ref, host.signal);
  await output.print({
    json: () => ({ ref: item.ref, title: item.title, items: events }),
    pipe: () => events.map(({ at, kind, fields }) => [at, kind, fields.map(({ name }) => name).join()]),
    terminal: () => [
      safeLine(item.title),
      ...events.flatMap(({ at, kind, fields }) => {
        const heading = `${localTime(at)}  ${t(`backup.version.${kind}`)}`;
        return ['', ...versionLines(heading, fields, output.width, output.style, words)];
      }),
    ],
  });
}
