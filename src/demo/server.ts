import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { getRequestListener } from '@hono/node-server';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { type Behaviour, USUAL_BEHAVIOUR } from './behaviour.js';
import { Faults } from './faults.js';
import { frontDoor, htmlPage, type SeenRequest, type Site } from './front-door.js';
import { Mucua } from './mucua.js';
import { openApiOf } from './openapi.js';
import { answerPeer } from './peers.js';
import { Absence, hasQuirk, Refusal, type Route } from './route.js';
import { mocambolaRoutes } from './routes/directory/mocambolas.js';
import { placeRoutes } from './routes/directory/places.js';
import { itemRoutes } from './routes/items.js';
import { mediaRoutes } from './routes/media.js';
import { networkRoutes } from './routes/network.js';
import { sessionRoutes } from './routes/session.js';
import { PRACTICE_ACCOUNT, seedNetwork } from './seed/network.js';
import { accountOf } from './tokens.js';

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

const API = '/api/v2';
const LEAST_GZIP_BYTES = 500;

function createSite(mucua: Mucua, door: MiddlewareHandler<Site>): Hono<Site> {
  const site = new Hono<Site>().use(door);
  const routes = [
    ...sessionRoutes,
    ...itemRoutes,
    ...mediaRoutes,
    ...networkRoutes,
    ...placeRoutes,
    ...mocambolaRoutes,
  ]
    .map((route) => ({ ...route, call: mucua.behaviour.routes[route.name] ?? route.call }))
    // A fixed word must win over a parameter in the same place.
    .sort((first, second) => first.call.split('{').length - second.call.split('{').length);

  const isOffered = ({ quirk }: Route): boolean => !quirk || hasQuirk({ mucua }, quirk);
  const described = (): Route[] =>
    routes
      .filter(isOffered)
      .map((route) =>
        hasQuirk({ mucua }, 'saber-param')
          ? { ...route, call: route.call.replace('{id}', '{saber_slug_smid}') }
          : route,
      );

  site.get(`${API}/openapi.json`, (_, next) =>
    mucua.behaviour.servesOpenApi ? Response.json(openApiOf(described(), API)) : next(),
  );
  for (const route of routes) {
    const [method = '', path = ''] = route.call.replace(/\{(\w+)\}/g, ':$1').split(' ');
    for (const base of route.media ? (['api', 'root'] as const) : (['api'] as const)) {
      site.on(method, (base === 'api' ? API : '') + path, (context, next) =>
        isOffered(route) && (!route.media || ['both', base].includes(mucua.behaviour.media))
          ? answer(route, mucua, context)
          : next(),
      );
    }
    site.options(API + path, (_, next) =>
      isOffered(route) ? Response.json({ detail: 'Method Not Allowed' }, { status: 405 }) : next(),
    );
  }
  site.all(`${API}/*`, () => Response.json({ detail: 'Not Found' }, { status: 404 }));
  site.all('*', () => htmlPage(200, 'Baobáxia: mucua de treino do bbx'));
  site.onError((error) => {
    if (error instanceof Absence && hasQuirk({ mucua }, 'absent-500'))
      return new Response('Internal Server Error', { status: 500 });
    return error instanceof Refusal
      ? Response.json({ detail: error.detail }, { status: error.status })
      : Response.json({ detail: error.message }, { status: 500 });
  });
  return site;
}

async function answer(route: Route, mucua: Mucua, context: Context<Site>): Promise<Response> {
  const { body, file } = context.get('sent');
  const { ignores, gzip } = mucua.behaviour;
  const known = <T>(values: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(values).filter(([name]) => !ignores.includes(name)));
  const header = (name: string): string | undefined => context.req.header(name);

  try {
    mucua.db.catchUp();
    const user = accountOf(mucua, header('authorization'));
    if (route.needs && !user) throw new Refusal(401, 'Not authenticated');
    if (route.needs === 'editor' && !user?.roles.length) throw new Refusal(401, 'Mocambola não é um editor');
    const params = context.req.param();
    const result: unknown = await route.answer({
      mucua,
      params,
      query: known(context.req.query()),
      body: known(body),
      file,
      header,
      user,
    });
    if (result instanceof Response) return result;

    const json = Buffer.from(JSON.stringify(result));
    const isZipped = gzip && json.length >= LEAST_GZIP_BYTES && header('accept-encoding')?.includes('gzip');
    const bytes = isZipped ? gzipSync(json) : json;
    const headers = { 'content-type': 'application/json', 'content-length': String(bytes.length) };
    return new Response(bytes, { headers: { ...headers, ...(isZipped && { 'content-encoding': 'gzip' }) } });
  } finally {
    if (file) rmSync(file.temporary, { force: true });
  }
}
