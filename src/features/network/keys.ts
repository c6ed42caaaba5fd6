import { Failure, onFailure } from '../../domain/failure.js';
import type { ListedKey, SshKey } from '../../domain/ssh-key.js';
import { runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { recordAction } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';

export function ownKey({ client }: Connection): Promise<ListedKey> {
  return client.keys.own();
}

export function authorizedKeys({ client }: Connection): Promise<ListedKey[]> {
  return client.keys.authorized();
}

/** Those of `keys` that the mucua does not list yet, under any comment. */
export async function newKeys(connection: Connection, keys: SshKey[]): Promise<SshKey[]> {
  const listed = await authorizedKeys(connection);
  return keys.filter((key) => !listed.some(({ fingerprint }) => fingerprint === key.fingerprint));
}

/** `newKeys`, for keys that a person gave. It refuses the mucua's own, which is the usual slip. */
export async function keysToAdd(connection: Connection, keys: SshKey[]): Promise<SshKey[]> {
  const own = await ownKey(connection).catch(
    onFailure(['not_offered', 'bad_reply', 'server_error'], undefined),
  );
  const key = keys.find(({ fingerprint }) => fingerprint === own?.fingerprint);
  if (key) throw new Failure('own_key', { fingerprint: key.fingerprint });
  return newKeys(connection, keys);
}

/** Grants SSH access permanently: ask the person first, and pass only what `newKeys` gave. */
export async function authorizeKeys(
  connection: Connection,
  keys: SshKey[],
  onResult?: (key: SshKey) => unknown,
): Promise<void> {
  await recordAction(connection, 'keys add', (within) => {
    const work = (key: SshKey): Promise<SshKey> => authorizeKey(within, key).then(() => key);
    return runBatch(within, keys, { step: 'sending', work, onResult });
  });
}

async function authorizeKey(connection: Connection, key: SshKey): Promise<void> {
  const look = async (looking: Connection): Promise<boolean> => (await newKeys(looking, [key])).length === 0;
  await writeAndConfirm<unknown>(connection, {
    about: { command: 'keys add', subject: `${key.fingerprint} ${key.comment}`.trim() },
    ifNotShown: () => new Failure('change_not_shown', { operation: 'addKey' }),
    send: () => connection.client.keys.authorize(key.line),
    look,
  });
}
