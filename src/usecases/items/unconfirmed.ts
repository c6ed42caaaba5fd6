/** Keeps a rerun from attaching a file again while the mucua is still storing it. */
import { isFailure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { unconfirmedAttachment } from '../../store/attachments.js';
import type { Connection } from '../core/connection.js';
import { readFresh } from '../core/lookup.js';
import { graceSecondsFor, watch } from '../import/index.js';

/** The item once a file that an earlier run sent has shown in it, or has had its time. */
export async function readSettled(connection: Connection, item: Saber): Promise<Saber> {
  const record = unconfirmedAttachment(connection.folders, item.smid);
  const sent = record.read();
  if (!sent) return readFresh(connection, item);
  const changed = async (): Promise<Saber | undefined> => {
    const now = await readFresh(connection, item);
    return filesOf(now) === sent.before ? undefined : now;
  };
  const settled = await watch(connection, sent, changed);
  record.remove();
  return settled ?? readFresh(connection, item);
}

/** Runs `send`, which calls `announce` just before the mucua could act. The record stays while the outcome is unknown. */
export async function onRecord<T>(
  connection: Connection,
  before: Saber,
  size: number,
  send: (announce: () => void) => Promise<T>,
): Promise<T> {
  const record = unconfirmedAttachment(connection.folders, before.smid);
  const announce = (): void =>
    record.write({ before: filesOf(before), at: Date.now(), graceSeconds: graceSecondsFor(size) });
  try {
    const result = await send(announce);
    record.remove();
    return result;
  } catch (error) {
    if (!isFailure(error, 'outcome_unknown', 'interrupted')) record.remove();
    else if (record.read()) announce();
    throw error;
  }
}

function filesOf({ content }: Saber): string {
  return JSON.stringify(content.map(({ name, hash_sum }) => [name, hash_sum]));
}
