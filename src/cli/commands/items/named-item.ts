import type { Saber, SaberKind } from '../../../domain/saber.js';
import { findSaber } from '../../../usecases/catalog/index.js';
import { type Connection, requireLogin } from '../../../usecases/core/connection.js';
import type { Invocation } from '../../invocation.js';

/** The item that the first argument names. The login is checked before anyone is asked or types anything. */
export async function itemToChange(
  invocation: Invocation,
  kind: SaberKind,
): Promise<{ connection: Connection; item: Saber }> {
  const connection = await invocation.connection();
  await requireLogin(connection);
  return { connection, item: await findSaber(connection, invocation.args[0] ?? '', kind) };
}
