/** Copies that browsers show. ffmpeg may exit 0 after a part of the work, so the copy is measured. */
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isList, isObject, parseJson } from '../../domain/json.js';
import { lastLine, type ProgramOptions, runProgram } from './program.js';
import { bytesIn } from './time-limit.js';

/** Never a playlist, whatever its name says: ffmpeg would copy from the other files that it names. */
const READABLE = [
  'mov,matroska,avi,asf,flv,mpeg,mpegts,mpegvideo,h264,hevc,dv,mxf,ogg,rm',
  'wav,w64,aiff,amr,au,caf,ape,wv,flac,mp3,aac,ac3',
  'image2,tiff_pipe,bmp_pipe,psd_pipe,j2k_pipe,jpeg_pipe,png_pipe,ppm_pipe,pgm_pipe,pbm_pipe,pcx_pipe,jpegxl_pipe',
].join();
const INPUT = ['-v', 'error', '-protocol_whitelist', 'file', '-format_whitelist', READABLE];
/** Nothing of the original's tags, and the same bytes each time. */
const PLAIN = '-map_metadata -1 -map_chapters -1 -fflags +bitexact -flags +bitexact';
const AAC = '-c:a aac -b:a 160k -ac 2 -ar 48000 -movflags +faststart';
const EVEN_SIDES = 'scale=trunc(iw/2)*2:trunc(ih/2)*2';
const ON_WHITE =
  'format=rgba,split[paper][ink];[paper]lutrgb=r=255:g=255:b=255:a=255[white];[white][ink]overlay=format=rgb';
/** By EXIF's orientation. */
const TURNS: Record<number, string> = {
  2: 'hflip',
  3: 'hflip,vflip',
  4: 'vflip',
  5: 'transpose=cclock_flip',
  6: 'transpose=clock',
  7: 'transpose=clock_flip',
  8: 'transpose=cclock',
};
/** Borders are cropped, and the length of some formats is an estimate. */
const LEAST_SHARE = 0.9;
/** An encoder holds frames back, and a small computer is slow. */
const ENCODING_SECONDS = 600;

const WEB_FORMATS = {
  video: {
    name: 'web.mp4',
    args: `-map 0:V:0 -map 0:a:0? -vf yadif=deint=interlaced,${EVEN_SIDES} -c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p ${AAC}`,
  },
  audio: { name: 'web.m4a', args: `-map 0:a:0 ${AAC}` },
  imagem: { name: 'web.jpg', args: '-frames:v 1 -update 1 -q:v 3 -pix_fmt yuvj420p' },
};

export interface Original {
  /** Its name in the folder `cwd`. A whole path could hold `%d`, which ffmpeg expands. */
  name: string;
  type: keyof typeof WEB_FORMATS;
  /** Of a picture. Only some versions of ffmpeg turn it by themselves. */
  orientation?: number;
  /** Of a picture whose real size ffmpeg may not see, since it reads only a tile or a thumbnail. */
  leastSide?: number;
}

interface Shape {
  /** The longer side of the picture, in pixels. 0 for sound. */
  side: number;
  pixels: number;
  /** How many of its pictures have that size. */
  tiles: number;
  /** ffmpeg will turn it upright. It does so for tiles even when told not to. */
  isTurned: boolean;
  seconds: number;
}

type InFolder = ProgramOptions & { cwd: string };

/** Gives the copy's name in the folder, or what went wrong. */
export async function convertForWeb(
  original: Original,
  options: InFolder,
): Promise<{ name: string } | { complaint: string }> {
  const before = await shapeOf(original.name, options);
  const isPicture = original.type === 'imagem';
  const type = original.type === 'video' && before?.side === 0 ? 'audio' : original.type;
  const { name, args } = WEB_FORMATS[type];
  const turn = isPicture && !before?.isTurned ? TURNS[original.orientation ?? 1] : undefined;
  const filters = isPicture ? ['-filter_complex', [turn ?? [], ON_WHITE].flat().join()] : [];
  const input = ['-nostdin', ...INPUT, ...(turn ? ['-noautorotate'] : []), '-i', original.name];
  const { code, stderr } = await runProgram(
    'ffmpeg',
    [...input, ...filters, ...`${args} ${PLAIN}`.split(' '), name],
    options,
    { extraSeconds: ENCODING_SECONDS, progress: () => bytesIn(options.cwd) },
  );
  if (code !== 0 || !existsSync(join(options.cwd, name)))
    return { complaint: lastLine(stderr).replace(`${original.name}: `, '') || `exit ${code}` };

  const after = await shapeOf(name, options);
  const side = type === 'audio' ? 0 : Math.max(before?.side ?? 0, original.leastSide ?? 0);
  if (!after) return { complaint: lastLine(stderr) || '0 B' };
  if (after.side < side * LEAST_SHARE) return { complaint: `${after.side} px ≠ ${side} px` };
  // A tile may be almost as long as the whole.
  if (isPicture && before && before.tiles > 1 && after.pixels <= before.pixels)
    return { complaint: `${after.side} px = 1/${before.tiles}` };
  if (!isPicture && before && !lasts(after, before.seconds))
    return { complaint: `${Math.round(after.seconds)} s ≠ ${Math.round(before.seconds)} s` };
  return { name };
}

export function lasts({ seconds }: Shape, expected = 0): boolean {
  return seconds >= expected * LEAST_SHARE - 1;
}

/** `undefined` when ffprobe finds neither picture nor sound in it. */
export async function shapeOf(name: string, options: InFolder): Promise<Shape | undefined> {
  const show = 'stream=codec_type,width,height:stream_disposition=attached_pic:format=duration';
  const { stdout, stderr } = await runProgram(
    'ffprobe',
    [...INPUT, '-v', 'info', '-show_entries', show, '-of', 'json', name],
    options,
    { bytes: statSync(join(options.cwd, name)).size },
  );
  const json = parseJson(stdout);
  if (!isObject(json) || !isList(json.streams)) return undefined;
  const streams = json.streams.filter(isObject);
  const picture = streams.find(
    ({ codec_type, disposition }) =>
      codec_type === 'video' && !(isObject(disposition) && disposition.attached_pic),
  );
  const side = Math.max(Number(picture?.width ?? 0), Number(picture?.height ?? 0));
  const pixels = Number(picture?.width ?? 0) * Number(picture?.height ?? 0);
  const tiles = streams.filter(({ width, height }) => Number(width) * Number(height) === pixels).length;
  if (side === 0 && !streams.some(({ codec_type }) => codec_type === 'audio')) return undefined;
  // Only the log tells of a turn in the same way for every version, with tiles or without.
  const isTurned = /display ?matrix/i.test(stderr);
  return {
    side,
    pixels,
    tiles,
    isTurned,
    seconds: Number(isObject(json.format) && json.format.duration) || 0,
  };
}
