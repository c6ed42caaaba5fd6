import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { type Behaviour, USUAL_BEHAVIOUR } from './behaviour.js';
import { Faults } from './faults.js';
import { frontDoor, type SeenRequest } from './front-door.js';
import { Mucua } from './mucua.js';
import { answerPeer } from './peers.js';
import { PRACTICE_ACCOUNT, seedNetwork } from './seed/network.js';
import { createSite } from './site.js';

export interface PracticeOptions {
  folder: string;
  port?: number;
  reset?: boolean;
  /** Start with accounts and places only, and no archive. */
  empty?: boolean;
  /** One of the three that can be linked. Only `quintal` starts with an archive. */
  member?: 'quintal' | 'porto' | 'serra';
  behaviour?: Partial<Behaviour>;
  onRequest?: (request: SeenRequest) => void;
}

export interface PracticeMucua {
  url: string;
  account: { username: string; password: string };
  mucua: Mucua;
  faults: Faults;
  close(): Promise<void>;
}

/** A mucua for trying bbx, rehearsing and testing. It listens on 127.0.0.1 only, and is no production server. */
export async function startPracticeMucua(options: PracticeOptions): Promise<PracticeMucua> {
  const server = createServer({ requestTimeout: 0 });
  // The port comes first, so that a reset erases nothing when it is taken.
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }

  try {
    if (options.reset) rmSync(options.folder, { recursive: true, force: true });
    const mucua = new Mucua(options.folder, { ...USUAL_BEHAVIOUR, ...options.behaviour }, options.member);
    if (mucua.db.all('galaxias').length === 0) {
      const isEmpty = options.empty || (options.member ?? 'quintal') !== 'quintal';
      const content = isEmpty ? undefined : await import('./seed/archive.js');
      const neighbour = isEmpty || options.member ? undefined : await import('./seed/neighbour.js');
      mucua.db.together(() => {
        seedNetwork(mucua);
        content?.seedArchive(mucua);
        neighbour?.seedNeighbour(mucua);
      });
    }
    const faults = new Faults();
    const site = createSite(mucua, frontDoor(mucua, faults, options.onRequest));
    const listener = getRequestListener(
      (request, bindings) => answerPeer(mucua, request) ?? site.fetch(request, bindings),
      { overrideGlobalObjects: false },
    );
    server.on('request', (request, response) => void listener(request, response));
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const { username } = PRACTICE_ACCOUNT;
    const account = {
      username,
      // Someone practising may have changed it.
      get password() {
        return mucua.db.get('secrets', username)?.password ?? PRACTICE_ACCOUNT.password;
      },
    };
    return { url, account, mucua, faults, close };
  } catch (error) {
    await close();
    throw error;
  }
}
