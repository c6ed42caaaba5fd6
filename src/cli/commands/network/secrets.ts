import { Failure } from '../../../domain/failure.js';
import { checkNewPassword } from '../../../domain/network-fields.js';
import { secretIn } from '../../../files/small-file.js';
import type { Invocation } from '../../invocation.js';
import { ask, readStandardInput } from '../../prompt.js';
import type { PASSWORD_OPTIONS } from './definitions.js';

type Secret = 'current_password' | 'new_password' | 'recovery_answer';

/** Typed unseen at a terminal, or one a line on standard input. No flag takes them. */
export async function readSecrets(
  invocation: Invocation<typeof PASSWORD_OPTIONS>,
  wanted: Secret[],
): Promise<string[]> {
  const { options, host, words } = invocation;
  if (options.passwordStdin && !host.stdin.isTTY) {
    const lines = secretIn(await readStandardInput(invocation)).split(/\r?\n/);
    if (lines.length === wanted.length) return lines;
    const expected = wanted
      .map((secret, index) => `${index + 1}. ${words.t(`network.${secret}`)}`)
      .join('; ');
    throw new Failure('secret_lines', { expected });
  }

  const typed = (label: string): Promise<string> =>
    ask(invocation, `${label}:`, '--password-stdin', { secret: true });
  const secrets: string[] = [];
  for (const secret of wanted) {
    const answer = await typed(words.t(`network.${secret}`));
    if (secret === 'new_password')
      checkNewPassword(answer, answer && (await typed(words.t('network.password_again'))));
    secrets.push(answer);
  }
  return secrets;
}
