import { resolve } from 'node:path';
import { Failure } from '../../../domain/failure.js';
import { parseKeys, type SshKey } from '../../../domain/ssh-key.js';
import { authorizedKeys, authorizeKeys, keysToAdd, ownKey } from '../../../features/network/keys.js';
import { MAX_SECRET_BYTES, readSmallFile, secretIn } from '../../../files/small-file.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { canPrompt, confirm, readStandardInput } from '../../prompt.js';

/** Standard output is the bare line, so that it can be saved or piped to `keys add`. */
export async function show(invocation: Invocation): Promise<void> {
  const { output, t } = invocation;
  const key = await ownKey(await invocation.connection());
  await output.text(safeLine(key.line), key);
  output.note(`${t('keys.fingerprint')}: ${key.fingerprint}`);
}

export async function list(invocation: Invocation): Promise<void> {
  const { t } = invocation;
  await invocation.output.list({
    rows: await authorizedKeys(await invocation.connection()),
    columns: [
      { header: t('keys.fingerprint'), value: ({ fingerprint }) => fingerprint ?? t('keys.unreadable') },
      { header: t('keys.comment'), value: ({ comment, line }) => comment ?? line, flexible: true },
      { header: t('field.type'), value: ({ type }) => type ?? '', optional: true, dim: true },
    ],
    fields: ({ fingerprint, type, comment }) => [fingerprint, type, comment],
    empty: t('keys.none'),
  });
}

export async function add(invocation: Invocation): Promise<void> {
  const { output, t } = invocation;
  const keys = await readKeys(invocation);
  const connection = await invocation.connection();
  const fresh = await keysToAdd(connection, keys);
  const named = ({ fingerprint, comment }: SshKey): string => safeLine(`${fingerprint} ${comment}`.trim());

  for (const key of keys.filter((each) => !fresh.includes(each)))
    output.note(t('keys.already', { key: named(key) }));
  if (fresh.length > 0 && !invocation.options.yes) {
    const heading = t('keys.to_authorize', { server: connection.site });
    if (canPrompt(invocation)) output.aside([heading, ...fresh.map(named)].join('\n'));
    await confirm(invocation, t('keys.confirm', { count: fresh.length }));
  }
  await authorizeKeys(connection, fresh, (key) => output.done(t('keys.added', { key: named(key) })));
  const items = keys.map((key) => ({ ...key, result: fresh.includes(key) ? 'added' : 'skipped' }));
  await output.print({ json: () => ({ items }) });
}

async function readKeys(invocation: Invocation): Promise<SshKey[]> {
  const { args, host, options, output, words } = invocation;
  const [file = ''] = args;
  if (file !== '-')
    return parseKeys(secretIn(await readSmallFile(resolve(host.cwd, file), MAX_SECRET_BYTES)));
  if (host.stdin.isTTY) {
    // The end of the paste ends the input, so no question can follow it.
    if (!options.yes) throw new Failure('needs_flag', { flag: '--yes' });
    output.note(words.t('keys.paste'));
  }
  return parseKeys(secretIn(await readStandardInput(invocation)));
}
