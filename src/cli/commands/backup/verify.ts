import { resolve } from 'node:path';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { verifyBackup } from '../../../features/backup/verify.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { progressLine } from '../../progress.js';

export async function verify({ args, host, output, words, t, isSlow }: Invocation): Promise<ExitCode> {
  const folder = resolve(host.cwd, args[0] ?? '');
  if (host.stderr.isTTY && output.isChatty && host.env.TERM !== 'dumb')
    output.progress ??= progressLine(host.stderr, words, isSlow);
  const verdict = await verifyBackup(folder, {
    signal: host.signal,
    onProgress: (progress) => output.progress?.show(progress),
  });
  const { items, files, problems } = verdict;
  const document = { folder, ok: problems.length === 0, ...verdict };
  if (problems.length === 0) {
    await output.done(t('backup.intact', { items, files }), document);
    return EXIT.done;
  }
  await output.print({
    json: () => document,
    pipe: () => problems.map(({ kind, path }) => [kind, path]),
    terminal: () =>
      problems.map(
        ({ kind, path }) => `${output.style.bad('✗')} ${safeLine(path)}: ${t(`backup.problem.${kind}`)}`,
      ),
  });
  if (output.format !== 'json') output.say(t('backup.problems', { count: problems.length }));
  return EXIT.failed;
}
