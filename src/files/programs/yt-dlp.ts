import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../domain/failure.js';
import { isList, isObject, type JsonObject, numberOf, parseJson, textOf } from '../../domain/json.js';
import { lasts, shapeOf } from './ffmpeg.js';
import { findProgram, lastLine, type ProgramOptions, runProgram } from './program.js';
import { bytesIn } from './time-limit.js';

export interface FetchedVideo {
  path: string;
  title?: string;
  description?: string;
}

/** Two items are enough to tell a channel or a list from one video. */
const COMMON = '--ignore-config --no-cache-dir --no-progress --no-playlist --playlist-items 1:2'.split(' ');
const LOOK = [...COMMON, '--flat-playlist', '--dump-single-json'];
const FETCH = [
  ...COMMON,
  ...['--no-simulate', '--no-skip-unavailable-fragments'],
  ...['--match-filter', '!is_live', '--format-sort', 'vcodec:h264,res,acodec:aac'],
  ...['--print', '%(.{title,description,duration,extractor})j', '--output', 'video.%(ext)s'],
];
/** It tries ten times, and waits 20 s each time. */
const NETWORK_SECONDS = 300;

/** Fetches the one video of a page into `folder`, which must be empty. */
export async function fetchVideo(
  url: string,
  folder: string,
  options: ProgramOptions,
): Promise<FetchedVideo> {
  const inFolder = { ...options, cwd: folder };
  const ask = async (args: string[]): Promise<JsonObject> => {
    const limit = { extraSeconds: NETWORK_SECONDS, progress: () => bytesIn(folder) };
    const { code, stdout, stderr } = await runProgram('yt-dlp', [...args, '--', url], inFolder, limit);
    const [first = '', second] = stdout.trim().split('\n');
    const about = parseJson(first);
    if (code !== 0 || !isObject(about)) throw new Failure('not_fetched', { url, detail: lastLine(stderr) });
    if (second || (isList(about.entries) && about.entries.length > 1))
      throw new Failure('many_videos', { url });
    return about;
  };
  await ask(LOOK);
  const about = await ask(FETCH);
  const [name, other] = readdirSync(folder);
  if (!name || /\.(?:part|ytdl)/.test(name + other)) throw new Failure('video_incomplete', { url });
  // Without ffmpeg, picture and sound stay two files.
  if (other) throw new Failure('program_missing', { program: 'ffmpeg', package: 'ffmpeg' });
  if (findProgram('ffprobe', options.env)) {
    const shape = await shapeOf(name, inFolder);
    if (!shape || !lasts(shape, numberOf(about.duration))) throw new Failure('video_incomplete', { url });
  }
  // yt-dlp numbers the players of a plain page, even a single one.
  const title = textOf(about.title)?.replace(about.extractor === 'html5' ? / \(1\)$/ : '', '');
  return { path: join(folder, name), title, description: textOf(about.description) };
}
