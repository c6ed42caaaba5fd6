/** bbx fetches the bytes and feeds them to the player, so the player gets neither an address nor the login. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type FileHandle, mkdir, open, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import mime from 'mime';
import { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import type { Host } from '../../engine/target.js';
import { findProgram, startProgram } from '../../files/programs/program.js';

const HEAD_BYTES = 4096;

const PLAYERS = ['mpv', 'ffplay'] as const;
export type Player = (typeof PLAYERS)[number];

export function findPlayer({ env }: Host): Player | undefined {
  return PLAYERS.find((name) => findProgram(name, env));
}

/** Plays an item until it ends or the connection's signal stops it. False when the player could not play it. */
export async function play(connection: Connection, player: Player, item: Saber): Promise<boolean> {
  const file =
    item.content.find(({ name }) => /^(audio|video)\//.test(mime.getType(name ?? '') ?? '')) ??
    item.content[0];
  if (!file) throw new Failure('not_found', { what: item.ref });
  const incoming = await connection.client.files.open(item, file);
  const bytes = Readable.from(incoming.body, { objectMode: false });
  let whole: FileHandle | undefined;
  try {
    if (hasIndexAtEnd(await peek(bytes))) whole = await unnamedCopy(connection.folders.cache, bytes);
    return await run(connection, player, argumentsFor(player, item, Boolean(whole)), whole?.fd ?? bytes);
  } finally {
    bytes.destroy();
    await whole?.close();
  }
}

async function peek(bytes: Readable): Promise<Buffer> {
  await once(bytes, 'readable');
  const head = (bytes.read() as Buffer | null) ?? Buffer.alloc(0);
  bytes.unshift(head);
  return head.subarray(0, HEAD_BYTES);
}

/** Most phones write an MP4's index last. A player must seek to it, which a pipe does not allow. */
function hasIndexAtEnd(head: Buffer): boolean {
  return head.toString('latin1', 4, 8) === 'ftyp' && !head.includes('moov');
}

/** Removed as soon as it is open, so that nothing stays on the disk however bbx ends. */
async function unnamedCopy(folder: string, bytes: Readable): Promise<FileHandle> {
  const path = join(folder, `playing-${randomUUID()}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const writing = await open(path, 'wx', 0o600);
  const reading = await open(path, 'r');
  try {
    await rm(path);
    await writeFile(writing, bytes);
    return reading;
  } catch (error) {
    await reading.close();
    throw error;
  } finally {
    await writing.close();
  }
}

/** A file may really be a playlist, so neither player may open what it names. */
function argumentsFor(player: Player, { type }: Saber, isFile: boolean): string[] {
  if (player === 'mpv')
    return [
      '--no-terminal',
      '--access-references=no',
      '--ytdl=no',
      ...(type === 'audio' ? ['--no-video'] : []),
      '-',
    ];
  const source = isFile ? ['file', '-f', 'mov', '/dev/stdin'] : ['pipe', 'pipe:0'];
  return [
    '-autoexit',
    '-loglevel',
    'quiet',
    ...(type === 'audio' ? ['-nodisp'] : []),
    '-protocol_whitelist',
    ...source,
  ];
}

async function run(
  connection: Connection,
  player: Player,
  args: string[],
  input: number | Readable,
): Promise<boolean> {
  const child = startProgram(player, args, {
    env: connection.host.env,
    stdio: [typeof input === 'number' ? input : 'pipe', 'ignore', 'ignore'],
    signal: signalOf(connection),
  });
  // One that waits for bytes on a slow link ignores any other signal.
  child.on('error', () => child.kill('SIGKILL'));
  let broken: Error | undefined;
  if (typeof input !== 'number' && child.stdin) {
    // A player that is closed stops reading, which is no failure. What arrived before a cut is still played.
    input.pipe(child.stdin).on('error', () => undefined);
    input.on('error', (error) => {
      broken = error;
      child.stdin?.end();
    });
  }
  const [code] = (await once(child, 'exit')) as [number | null];
  if (broken) throw broken;
  return code === 0;
}
