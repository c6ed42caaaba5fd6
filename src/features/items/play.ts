/** bbx fetches the bytes and feeds them to the player, so the player gets neither an address nor the login. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type FileHandle, mkdir, open, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import mime from 'mime';
import { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import type { Host } from '../../engine/target.js';
import { formatOf } from '../../files/metadata/formats.js';
import { findProgram, lastLine, runProgram, startProgram } from '../../files/programs/program.js';
import { watch } from '../../files/programs/time-limit.js';

const HEAD_BYTES = 4096;
const MPV_CLOCK = '${=time-pos:nan} M-A:';
/** The status line of either player. Its clock is `nan` until something plays. */
const STATUS = /(-?[\d.]+|nan) +(?:A-V|M-[AV]| +):.*/g;
const KEPT_CHARACTERS = 4000;

const PLAYERS = ['mpv', 'ffplay'] as const;
export type Player = (typeof PLAYERS)[number];

export function findPlayer({ env }: Host): Player | undefined {
  return PLAYERS.find((name) => findProgram(name, env));
}

/** Plays an item until it ends or the connection's signal stops it. Fails as `not_played`, with the player's reason. */
export async function play(connection: Connection, player: Player, item: Saber): Promise<void> {
  const file =
    item.content.find(({ name }) => /^(audio|video)\//.test(mime.getType(name ?? '') ?? '')) ??
    item.content[0];
  if (!file) throw new Failure('not_found', { what: item.ref });
  const incoming = await connection.client.files.open(item, file);
  const bytes = Readable.from(incoming.body, { objectMode: false });
  let whole: FileHandle | undefined;
  try {
    if (hasIndexAtEnd(await peek(bytes))) whole = await unnamedCopy(connection.folders.cache, bytes);
    const args = [...(await withoutYtDlp(connection, player)), ...argumentsFor(player, item, Boolean(whole))];
    await run(connection, player, args, whole?.fd ?? bytes);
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

/** Most phones and old cameras write the index of an MP4 or MOV last. A player must seek to it, which a pipe does not allow. */
function hasIndexAtEnd(head: Buffer): boolean {
  return formatOf({ head }) === 'quicktime' && !head.includes('moov');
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

/** An mpv that was built without Lua cannot call yt-dlp, and refuses the option. */
async function withoutYtDlp(connection: Connection, player: Player): Promise<string[]> {
  if (player !== 'mpv') return [];
  const options = { env: connection.host.env, signal: signalOf(connection) };
  const { code } = await runProgram(player, ['--ytdl=no', '--version'], options, {});
  return code === 0 ? ['--ytdl=no'] : [];
}

/** A file may really be a playlist, so neither player may open what it names. */
function argumentsFor(player: Player, { type }: Saber, isFile: boolean): string[] {
  if (player === 'mpv')
    return [
      '--input-terminal=no',
      '--msg-level=all=error,statusline=status',
      `--term-status-msg=${MPV_CLOCK}`,
      '--access-references=no',
      ...(type === 'audio' ? ['--no-video'] : []),
      '-',
    ];
  const source = isFile ? ['file', '-f', 'mov', '/dev/stdin'] : ['pipe', 'pipe:0'];
  return [
    '-autoexit',
    '-loglevel',
    'error',
    '-stats',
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
): Promise<void> {
  const child = startProgram(player, args, {
    env: connection.host.env,
    stdio: [typeof input === 'number' ? input : 'pipe', 'pipe', 'pipe'],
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
  // It has a limit only until it plays, and not while it waits for the link. After that, the listener decides.
  let waits = 0;
  const isWaiting = (): boolean => child.stdin?.writable === true && !child.stdin.writableNeedDrain;
  const stopWatching = watch({ progress: () => (isWaiting() ? ++waits : waits) }, (seconds) => {
    broken ??= new Failure('program_stuck', { program: player, seconds });
    child.kill('SIGKILL');
  });
  let hasPlayed = false;
  let said = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      hasPlayed ||= [...text.matchAll(STATUS)].some(([, clock]) => clock !== 'nan');
      if (hasPlayed) stopWatching();
      said = (said + text.replace(STATUS, '')).trimEnd().slice(-KEPT_CHARACTERS) + '\n';
    });
  }
  const [code] = (await once(child, 'close').finally(stopWatching)) as [number | null];
  if (broken) throw broken;
  // ffplay exits 0 whatever happened.
  const detail = lastLine(stripVTControlCharacters(said)).replace(/^(?:pipe:0|\/dev\/stdin): /, '');
  if (code !== 0 || (!hasPlayed && detail)) throw new Failure('not_played', { player, detail });
}
