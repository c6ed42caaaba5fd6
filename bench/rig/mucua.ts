import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { PRACTICE_ACCOUNT } from '../../src/demo/seed/network.js';
import { type Client, createClient, type Saber } from '../../src/sdk/index.js';
import type { Rig } from './rig.js';

const PROGRAM = fileURLToPath(new URL('mucua-process.ts', import.meta.url));

/** A practice mucua in its own process, holding `items` midias. Gives its address. */
export async function startMucua(rig: Rig, items = 0): Promise<string> {
  return (await startChangingMucua(rig, items)).server;
}

/** `arrive` adds the made-up midia of that index, which may lie between two others. */
export async function startChangingMucua(
  rig: Rig,
  items: number,
): Promise<{ server: string; arrive: (index: number) => Promise<unknown> }> {
  const argv = [
    process.execPath,
    '--import',
    import.meta.resolve('tsx'),
    PROGRAM,
    rig.folder(),
    String(items),
  ];
  const child = rig.start({ argv, env: { TSX_DISABLE_CACHE: '1' } });
  child.stderr.pipe(process.stderr);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const first = await lines.next();
  if (first.done) throw new Error('The practice mucua did not start.');
  function arrive(index: number): Promise<unknown> {
    child.stdin.write(`${index}\n`);
    return lines.next();
  }
  return { server: first.value, arrive };
}

/** For setting up, checking and tidying, outside any measurement. */
export async function asMember<T>(
  server: string,
  work: (client: Client, token: string) => Promise<T>,
): Promise<T> {
  const visitor = createClient({ server, waitSeconds: 0 });
  const { username, password } = PRACTICE_ACCOUNT;
  const token = await visitor.session.login(username, password).finally(() => visitor.close());
  const client = createClient({ server, token, waitSeconds: 0 });
  return work(client, token).finally(() => client.close());
}

export async function createMidia(client: Client, title: string): Promise<Saber> {
  const [galaxia, mucua] = await Promise.all([client.galaxias.default(), client.mucuas.default()]);
  const place = { galaxia_smid: galaxia.smid, mucua_smid: mucua.smid };
  return client.saberes.create('midia', place, { title, type: 'arquivo' });
}
