/** Linked practice mucuas. Plain HTTP between ports of 127.0.0.1 stands in for git over SSH; no other host is ever contacted. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream, rmSync, statSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Application } from './items.js';
import type { Item, Mucua, StoredFile, Tables } from './mucua.js';

export const APPLICATIONS = ['acervo', 'blog'] as const;
const PEER_PATH = /^\/_peer\/(records|files)\/([^/]+)$/;
const PEER_ADDRESS = /^(?:ssh|http):\/\/(?:[\w.-]+@)?127\.0\.0\.1:(\d{1,5})(?:\/|$)/;
const PEER_TIMEOUT_MS = 20_000;

type Records = Record<Application, { items: Item[]; removed: string[] }> & { holders: Tables['holders'][] };

/** Well formed, and of no use: nobody holds its private half. */
export function practiceKey({ member }: Mucua): string {
  const point = createHash('sha256')
    .update(member ?? 'mucua de treino')
    .digest();
  const encoded = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), point]).toString('base64');
  return `ssh-ed25519 ${encoded} ${member ?? 'quintal'}-de-treino`;
}

/** git-annex leaves texts to git, so they travel with their records. */
export function isInGit({ behaviour }: Mucua, { path }: StoredFile): boolean {
  return behaviour.quirks.includes('annex') && /\.(md|csv|txt|html|gpx|kml|geojson|json|xml|svg)$/.test(path);
}

/** The smids of the mucuas known to hold a file. */
export function holdersOf(mucua: Mucua, file: StoredFile): string[] {
  const own = mucua.db.all('mucuas')[0]?.smid ?? '';
  const others = mucua.db.get('holders', file.hash_sum)?.mucuas.filter((smid) => smid !== own) ?? [];
  return mucua.blobOf(file) ? [own, ...others] : others;
}

/** `undefined` for a request that is not another practice mucua's. */
export function answerPeer(mucua: Mucua, request: Request): Response | undefined {
  const [, what, id = ''] = (mucua.member && PEER_PATH.exec(new URL(request.url).pathname)) || [];
  if (!what) return undefined;
  const { db } = mucua;
  db.catchUp();
  const offered = request.headers.get('key')?.split(' ')[1] ?? '';
  if (!db.all('keys').some(({ key }) => key.split(' ').includes(offered)))
    return new Response('Permission denied (publickey)', { status: 403 });
  if (what === 'files') {
    const blob = mucua.blobOf({ path: '', hash_sum: id });
    const body = blob && (Readable.toWeb(createReadStream(blob.path)) as ReadableStream);
    return new Response(body, { status: body ? 200 : 404 });
  }
  const part = (table: Application): Records[Application] => ({
    items: db.all(table).filter(({ galaxia_smid }) => galaxia_smid === id),
    removed: db.removed(table),
  });
  const [acervo, blog] = [part('acervo'), part('blog')];
  const files = [...acervo.items, ...blog.items].flatMap(({ content }) => content);
  const holders = files.map((file) => ({ smid: file.hash_sum, mucuas: holdersOf(mucua, file) }));
  return Response.json({ acervo, blog, holders } satisfies Records);
}

/** Pulls a galaxia's records, deletions and whereabouts over every rota. It throws afterwards if one failed. */
export async function pullRecords(mucua: Mucua, galaxia: string): Promise<void> {
  const failed: string[] = [];
  for (const { name, uri } of rotasOf(mucua, galaxia)) {
    try {
      merge(mucua, (await json(await askPeer(mucua, uri, `records/${galaxia}`))) as Records);
    } catch {
      failed.push(name);
    }
  }
  for (const { galaxia_smid, content } of APPLICATIONS.flatMap((table) => mucua.db.all(table)))
    for (const file of content)
      if (galaxia_smid === galaxia && isInGit(mucua, file) && !mucua.blobOf(file))
        await fetchFile(mucua, galaxia, file);
  if (failed.length > 0) throw new Error(`Could not read from remote repository: ${failed.join(', ')}`);
}

/** Brings a file's bytes from the first neighbour that has them. False if none does. */
export async function fetchFile(mucua: Mucua, galaxia: string, file: StoredFile): Promise<boolean> {
  for (const { uri } of rotasOf(mucua, galaxia)) {
    if (mucua.blobOf(file)) break;
    const temporary = mucua.temporaryPath();
    try {
      await pipeline(await askPeer(mucua, uri, `files/${file.hash_sum}`), createWriteStream(temporary));
      const digest = createHash('sha256').update(file.hash_sum).digest('hex');
      mucua.keep({ name: file.path, temporary, size: statSync(temporary).size, digest }, file.hash_sum);
    } catch {
      rmSync(temporary, { force: true });
    }
  }
  markLocal(mucua);
  return mucua.blobOf(file) !== undefined;
}

function rotasOf({ db }: Mucua, galaxia: string): Tables['rotas'][] {
  return db.all('rotas').filter(({ galaxia_smid }) => galaxia_smid === galaxia);
}

async function askPeer(mucua: Mucua, uri: string, path: string): Promise<IncomingMessage> {
  const port = PEER_ADDRESS.exec(uri)?.[1];
  if (!port) throw new Error('Not a practice mucua');
  const headers = { key: practiceKey(mucua) };
  const request = get({ host: '127.0.0.1', port, path: `/_peer/${path}`, headers, agent: false });
  request.setTimeout(PEER_TIMEOUT_MS, () => request.destroy(new Error('Timed out')));
  const [reply] = (await once(request, 'response')) as [IncomingMessage];
  // A later failure of the link also ends the reply, whose reader hears of it.
  request.on('error', () => undefined);
  if (reply.statusCode === 200) return reply;
  reply.resume();
  throw new Error(reply.statusMessage);
}

function merge(mucua: Mucua, theirs: Records): void {
  const { db } = mucua;
  db.together(() => {
    for (const { smid, mucuas } of theirs.holders) {
      const known = db.get('holders', smid)?.mucuas ?? [];
      if (mucuas.some((each) => !known.includes(each)))
        db.put('holders', { smid, mucuas: [...new Set([...known, ...mucuas])] });
    }
    for (const table of APPLICATIONS) {
      const removed = new Set(db.removed(table));
      for (const smid of theirs[table].removed) if (!removed.has(smid)) db.remove(table, smid);
      for (const item of theirs[table].items)
        if (!removed.has(item.smid) && item.last_update > (db.get(table, item.smid)?.last_update ?? ''))
          db.put(table, item);
    }
    markLocal(mucua);
  });
}

function markLocal(mucua: Mucua): void {
  for (const table of APPLICATIONS) {
    for (const item of mucua.db.all(table)) {
      const is_local = item.content.every((file) => mucua.blobOf(file));
      if (is_local !== item.is_local) mucua.db.put(table, { ...item, is_local });
    }
  }
}
