import { spawnSync } from 'node:child_process';
import type { Invocation } from './invocation.js';

/** The shell's statuses for a command that could not be run. */
const NOT_STARTED = [126, 127];

/** Prints `lines`, through $PAGER when they are taller than the terminal. An empty PAGER turns that off. */
export async function page({ host, output }: Invocation, lines: string[]): Promise<void> {
  const { env, stdin, stdout } = host;
  const pager = (env.PAGER ?? 'less').trim();
  const fits = lines.length < (stdout.rows || Infinity);
  if (fits || !pager || !output.isTerminal || !stdin.isTTY || env.TERM === 'dumb') return output.lines(lines);
  output.progress?.clear();
  const { status, pid } = spawnSync(pager, {
    shell: true,
    cwd: host.cwd,
    env: { LESS: 'FRX', LESSCHARSET: 'utf-8', ...env },
    input: `${lines.join('\n')}\n`,
    stdio: ['pipe', 'inherit', env.PAGER ? 'inherit' : 'ignore'],
  });
  if (!pid || NOT_STARTED.includes(status ?? 0)) await output.lines(lines);
}
