import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../domain/failure.js';
import { isObject, numberOf, parseJson, textOf } from '../../domain/json.js';
import { lastLine, type ProgramOptions, runProgram } from './program.js';

export interface FetchedVideo {
  path: string;
  title?: string;
  description?: string;
}

const ARGS = [
  ...'--ignore-config --no-cache-dir --no-progress --no-playlist --playlist-items 1 --no-simulate'.split(' '),
  ...['--match-filter', '!is_live', '--format-sort', 'vcodec:h264,res,acodec:aac'],
  ...['--print', '%(.{title,description,playlist_count,extractor})j', '--output', 'video.%(ext)s'],
];

/** Fetches the one video of a page into `folder`, which must be empty. */
export async function fetchVideo(
  url: string,
  folder: string,
  options: ProgramOptions,
): Promise<FetchedVideo> {
  const { code, stdout, stderr } = await runProgram('yt-dlp', [...ARGS, '--', url], {
    ...options,
    cwd: folder,
  });
  const about = parseJson(stdout.split('\n')[0] ?? '');
  const [name, other] = readdirSync(folder);
  if (code !== 0 || !isObject(about) || !name)
    throw new Failure('not_fetched', { url, detail: lastLine(stderr) });
  // Without ffmpeg, picture and sound stay two files.
  if (other) throw new Failure('program_missing', { program: 'ffmpeg', package: 'ffmpeg' });
  if ((numberOf(about.playlist_count) ?? 1) > 1) throw new Failure('many_videos', { url });
  // yt-dlp numbers the players of a plain page, even a single one.
  const title = textOf(about.title)?.replace(about.extractor === 'html5' ? / \(1\)$/ : '', '');
  return { path: join(folder, name), title, description: textOf(about.description) };
}
