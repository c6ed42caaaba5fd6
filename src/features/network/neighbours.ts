import type { Galaxia } from '../../domain/directory.js';
import { isOutage, recoverable } from '../../domain/failure.js';
import { type Rota, rotaNameFor } from '../../domain/rota.js';
import { connectToProfile } from '../../engine/connect.js';
import { type Connection, withScope } from '../../engine/connection.js';
import { PRACTICE } from '../../engine/target.js';
import { checkReachable } from '../setup/login.js';
import { listRotas, rotaPlace } from './rotas.js';

/** The profiles that a galaxia's rotas lead to, and whose mucuas do not answer. */
export async function silentNeighbours(connection: Connection, galaxia: Galaxia): Promise<string[]> {
  const { site, store } = connection;
  const others = Object.entries((await store.settings.read()).profiles).filter(
    ([name, { server }]) => name !== PRACTICE && server !== site,
  );
  if (others.length === 0) return [];
  const rotas = await listRotas(connection, await rotaPlace(connection, galaxia));
  const leadsTo = (name: string, server: string, { name: rotaName, uri }: Rota): boolean => {
    const { hostname, host } = new URL(server);
    // Mucuas on one computer differ only by their ports.
    const address = hostname === new URL(site).hostname ? host : hostname;
    const hosts = /^(?:[\w+]+:\/\/)?(?:[^@/]+@)?(([^:/]+)(?::\d+)?)/.exec(uri)?.slice(1) ?? [];
    return rotaName === rotaNameFor(name) || hosts.includes(address);
  };
  const names = others.flatMap(([name, { server }]) =>
    rotas.some((rota) => leadsTo(name, server, rota)) ? name : [],
  );
  const answers = await Promise.all(names.map((name) => isAnswering(connection, name)));
  return names.filter((_, at) => !answers[at]);
}

async function isAnswering(connection: Connection, profile: string): Promise<boolean> {
  const neighbour = await connectToProfile(connection, profile);
  return checkReachable(withScope(neighbour, { waitSeconds: 0 }))
    .then(
      () => true,
      (error: unknown) => !isOutage(recoverable(error)),
    )
    .finally(() => neighbour.close());
}
