import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { verifyBackup } from '../../../features/backup/verify.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { progressLine } from '../../progress.js';
import { backupFolder } from './folder.js';

export async function verify(invocation: Invocation): Promise<ExitCode> {
  const { host, output, words, t, isSlow } = invocation;
  const folder = backupFolder(invocation);
  if (host.stderr.isTTY && output.isChatty && host.env.TERM !== 'dumb')
    output.progress ??= progressLine(host.stderr, words, isSlow);
  const verdict = await verifyBackup(folder, {
    signal: host.signal,
    onProgress: (progress) => output.progress?.show(progress),
  });
  const { items, files, problems } = verdict;
  const count = problems.filter(({ kind }) => kind !== 'litter').length;
  await output.print({
    json: () => ({ folder, ok: count === 0, ...verdict }),
    pipe: () => problems.map(({ kind, path }) => [kind, path]),
    terminal: () =>
      problems.map(
        ({ kind, path }) =>
          `${kind === 'litter' ? '-' : output.style.bad('✗')} ${safeLine(path)}: ${t(`backup.problem.${kind}`)}`,
      ),
  });
  if (count === 0) await output.done(t('backup.intact', { items, files }));
  else if (output.format !== 'json') output.say(t('backup.problems', { count }));
  return count === 0 ? EXIT.done : EXIT.failed;
}
